package io.phaseloop.weaver;

import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A lambda that is the body of an async function or generator.
 *
 * @param method the synthetic method that the compiler made of it
 * @param creations the instructions that make the lambda: several if it is in a {@code finally} or a field's initializer
 * @param function the method in whose source it stands
 */
record Body(
        ClassNode owner,
        MethodNode method,
        List<InvokeDynamicInsnNode> creations,
        boolean isGenerator,
        String function) {
    private static final Set<String> INTERFACES = Set.of(Core.ASYNC_BODY, Core.ASYNC_ACTION, Core.GENERATOR_BODY);

    /** Where a lambda is made: in one method or, for a field's initializer, in each constructor. */
    record Origin(MethodNode enclosing, List<InvokeDynamicInsnNode> creations) {}

    static List<Body> allIn(ClassNode owner) {
        Map<MethodNode, Origin> lambdas = lambdasIn(owner);
        List<Body> bodies = new ArrayList<>();
        lambdas.forEach((lambda, origin) -> {
            List<InvokeDynamicInsnNode> creations = origin.creations();
            // Without debug information, javac shares one method between lambdas that read alike.
            if (creations.stream().allMatch(Body::makesBody)) {
                boolean isGenerator = interfaceOf(creations.get(0)).equals(Core.GENERATOR_BODY);
                bodies.add(new Body(owner, lambda, creations, isGenerator, outermost(lambda, lambdas).name));
            }
        });
        return bodies;
    }

    /** The method of each lambda that the class makes. */
    static Map<MethodNode, Origin> lambdasIn(ClassNode owner) {
        Map<MethodNode, Origin> lambdas = new LinkedHashMap<>();
        for (MethodNode method : owner.methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                if (instruction instanceof InvokeDynamicInsnNode creation) {
                    MethodNode lambda = lambdaOf(owner, creation);
                    if (lambda != null) {
                        lambdas.computeIfAbsent(lambda, key -> new Origin(method, new ArrayList<>()))
                                .creations()
                                .add(creation);
                    }
                }
            }
        }
        return lambdas;
    }

    /** The method that a lambda or method reference calls. Null for any other dynamic call. */
    static @Nullable Handle targetOf(InvokeDynamicInsnNode call) {
        return call.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory") ? (Handle) call.bsmArgs[1] : null;
    }

    static boolean isLambda(MethodNode method) {
        return (method.access & ACC_SYNTHETIC) != 0 && method.name.startsWith("lambda$");
    }

    boolean isStatic() {
        return (method.access & ACC_STATIC) != 0;
    }

    /** The first slot after {@code this}. */
    int firstSlot() {
        return isStatic() ? 0 : 1;
    }

    private static @Nullable MethodNode lambdaOf(ClassNode owner, InvokeDynamicInsnNode creation) {
        Handle target = targetOf(creation);
        if (target != null && target.getOwner().equals(owner.name)) {
            for (MethodNode method : owner.methods) {
                if (isLambda(method) && method.name.equals(target.getName()) && method.desc.equals(target.getDesc())) {
                    return method;
                }
            }
        }
        return null;
    }

    private static boolean makesBody(InvokeDynamicInsnNode creation) {
        return creation.bsm.getName().equals("metafactory") && INTERFACES.contains(interfaceOf(creation));
    }

    private static String interfaceOf(InvokeDynamicInsnNode creation) {
        return Type.getReturnType(creation.desc).getInternalName();
    }

    private static MethodNode outermost(MethodNode lambda, Map<MethodNode, Origin> lambdas) {
        Origin origin = lambdas.get(lambda);
        return origin == null ? lambda : outermost(origin.enclosing(), lambdas);
    }
}
