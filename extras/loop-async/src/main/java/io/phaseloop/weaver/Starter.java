package io.phaseloop.weaver;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.RETURN;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * The method that a woven lambda calls in place of its body. It moves the captured values into a new frame, so that the
 * lambda is garbage at once and each of them as soon as the body is done with it.
 */
final class Starter {
    private final Body body;
    private final MethodNode method;
    private final int frameSlot;

    /** Reads the body's parameters, so comes before the body is rewritten. */
    Starter(Body body) {
        this.body = body;
        MethodNode lambda = body.method();
        List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(lambda.desc)));
        if (body.isGenerator()) {
            // The frame takes the place of the yielder, since it is the yielder.
            parameters.remove(parameters.size() - 1);
        }
        frameSlot =
                body.firstSlot() + parameters.stream().mapToInt(Type::getSize).sum();
        parameters.add(Type.getObjectType(Core.FRAME));
        String descriptor = Type.getMethodDescriptor(Type.VOID_TYPE, parameters.toArray(Type[]::new));
        method = new MethodNode(lambda.access, "start$" + lambda.name, descriptor, null, null);
        Spill captured = new Spill(new TypeFlow(body).atEntry(), body.firstSlot(), slot -> true, frameSlot);
        method.instructions.add(captured.save);
        method.instructions.add(Code.of(new VarInsnNode(ALOAD, frameSlot), Code.number(captured.references())));
    }

    void install(List<Integer> lines) {
        InvokeDynamicInsnNode original = body.creations().get(0);
        if (!body.isStatic()) {
            method.instructions.add(new VarInsnNode(ALOAD, 0));
        }
        String[] receiver = body.isStatic() ? new String[0] : new String[] {body.owner().name};
        method.instructions.add(Code.of(
                new InvokeDynamicInsnNode(
                        "resume",
                        Core.descriptor(Core.STATE_MACHINE, receiver),
                        original.bsm,
                        lambdaOf(body.method(), Core.RESUME, original)),
                new LdcInsnNode(sites(lines)),
                Core.callFrame("begin", "V", "I", Core.STATE_MACHINE, "java/lang/String"),
                new InsnNode(RETURN)));
        body.owner().methods.add(method);
        for (InvokeDynamicInsnNode creation : body.creations()) {
            creation.bsmArgs = lambdaOf(method, Core.descriptor("V", Core.FRAME), creation);
            creation.name = "load";
            creation.desc =
                    Type.getMethodDescriptor(Type.getObjectType(Core.WOVEN_BODY), Type.getArgumentTypes(creation.desc));
        }
    }

    /** The metafactory's arguments for a lambda that calls {@code target} in the way that the model calls its own. */
    private static Object[] lambdaOf(MethodNode target, String interfaceMethod, InvokeDynamicInsnNode model) {
        Handle old = requireNonNull(Body.targetOf(model));
        Handle handle = new Handle(old.getTag(), old.getOwner(), target.name, target.desc, old.isInterface());
        return new Object[] {Type.getMethodType(interfaceMethod), handle, Type.getMethodType(interfaceMethod)};
    }

    /** One constant, which the frame takes apart only when a failure needs the place of an await. */
    private String sites(List<Integer> lines) {
        String file = body.owner().sourceFile;
        return String.join(
                ";",
                Type.getObjectType(body.owner().name).getClassName(),
                body.function(),
                lines.stream().map(String::valueOf).collect(joining(",")),
                file == null ? "" : file);
    }
}
