package io.phaseloop.weaver;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * A generator that is closed returns from its yield, which the runtime does by throwing a direct subclass of
 * {@code Throwable}. No catch block may see that, while {@code finally} and try-with-resources must.
 */
final class ReturnSignal {
    private ReturnSignal() {}

    static void passCatchBlocks(Body body) {
        if (!body.isGenerator()) {
            return;
        }
        MethodNode method = body.method();
        ControlFlow flow = new ControlFlow(method);
        Set<LabelNode> catchBlocks = new LinkedHashSet<>();
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            if (Core.THROWABLE.equals(block.type) && !closesResource(block.handler, flow)) {
                catchBlocks.add(block.handler);
            }
        }
        for (LabelNode handler : catchBlocks) {
            method.instructions.insertBefore(
                    Code.instructionAt(handler),
                    Core.callStatic(Core.RETURN_SIGNAL, "passOn", Core.THROWABLE, Core.THROWABLE));
        }
        // A resource that fails to close on a return throws, where on a failure it is only suppressed.
        for (AbstractInsnNode instruction : flow.instructions()) {
            if (instruction instanceof MethodInsnNode call
                    && call.owner.equals(Core.THROWABLE)
                    && call.name.equals("addSuppressed")) {
                method.instructions.set(
                        call, Core.callStatic(Core.RETURN_SIGNAL, "suppress", "V", Core.THROWABLE, Core.THROWABLE));
            }
        }
    }

    /** The handler that javac writes for try-with-resources calls {@code close}, and suppresses what that throws. */
    private static boolean closesResource(LabelNode handler, ControlFlow flow) {
        AbstractInsnNode call = firstCall(handler);
        return call != null
                && Code.isCall(call, "close")
                && flow.guardsOf(call).stream()
                        .limit(1)
                        .anyMatch(guard -> Code.isCall(firstCall(guard.handler), "addSuppressed"));
    }

    private static @Nullable AbstractInsnNode firstCall(LabelNode start) {
        AbstractInsnNode node = start;
        while (node != null && !(node instanceof MethodInsnNode)) {
            node = node.getNext();
        }
        return node;
    }
}
