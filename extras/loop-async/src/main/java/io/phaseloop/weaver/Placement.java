package io.phaseloop.weaver;

import io.phaseloop.weaver.WeavingException.Problem;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the awaits and yields that stand where they cannot work. */
final class Placement {
    private Placement() {}

    static void check(ClassNode owner, List<Body> bodies) {
        // A set, because the compiler copies a finally block to each of its exits.
        Set<Problem> problems = new LinkedHashSet<>();
        Set<MethodNode> made = Body.lambdasIn(owner).keySet();
        for (MethodNode method : owner.methods) {
            // javac leaves the method of a lambda that stood in dead code, with no sign of what it was.
            if (Body.isLambda(method) && !made.contains(method)) {
                continue;
            }
            Body body = bodies.stream()
                    .filter(candidate -> candidate.method().equals(method))
                    .findFirst()
                    .orElse(null);
            Set<AbstractInsnNode> locked = body == null ? Set.of() : new ControlFlow(method).underMonitor();
            for (AbstractInsnNode instruction : method.instructions) {
                String fault = instruction instanceof InvokeDynamicInsnNode creation
                        ? faultOfReference(creation)
                        : faultOfCall(instruction, method, body, locked);
                if (fault != null) {
                    problems.add(new Problem(Code.lineOf(instruction), fault));
                }
            }
        }
        if (!problems.isEmpty()) {
            throw new WeavingException(problems.stream()
                    .sorted(Comparator.comparingInt(Problem::line))
                    .toList());
        }
    }

    private static @Nullable String faultOfReference(InvokeDynamicInsnNode creation) {
        Handle target = Body.targetOf(creation);
        Suspension suspension = target == null ? null : Suspension.of(target.getOwner(), target.getName());
        return suspension == null
                ? null
                : suspension.method + "() cannot be a method reference. Call it in the async body itself.";
    }

    private static @Nullable String faultOfCall(
            AbstractInsnNode call, MethodNode method, @Nullable Body body, Set<AbstractInsnNode> locked) {
        Suspension suspension = Suspension.of(call);
        if (suspension == null) {
            return null;
        }
        String name = suspension.method + "()";
        if (suspension.needsGenerator() && (body == null || !body.isGenerator())) {
            return name + " is not directly in the body of a generator. Call it in generator(out -> { ... }) itself,"
                    + " not in a method or another lambda.";
        }
        if (body == null) {
            return Body.isLambda(method)
                    ? name + " is in a plain lambda, which cannot be suspended. Use a loop, or give the lambda an"
                            + " async body of its own: x -> async(() -> { ... })."
                    : name + " is outside an async body. Wrap the code in async(() -> { ... }).";
        }
        if (locked.contains(call)) {
            return name + " is under synchronized, and a lock cannot be held while the function is suspended."
                    + " Move it out of the block.";
        }
        if (suspension == Suspension.FOR_AWAIT && ForAwaitLoop.Header.after(call) == null) {
            return name + " must be what a for loop runs over: for (var value : forAwait(source)) { ... }.";
        }
        return null;
    }
}
