package io.phaseloop.weaver;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.TOP;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Rewrites {@code for (T value : forAwait(source))} with plain awaits: one in place of {@code hasNext()}, and one that
 * closes the source on each way out of the loop but the end of its values.
 *
 * <p>The code that closes stands just before the loop, so that its failure goes to the handlers around the loop.
 */
final class ForAwaitLoop {
    private final MethodNode method;
    private final Header header;
    private final TypeFlow types;
    private final LoopExtent extent;
    private final InsnList closings = new InsnList();

    private ForAwaitLoop(Body body, Header header) {
        this.method = body.method();
        this.header = header;
        this.types = new TypeFlow(body);
        this.extent = new LoopExtent(header, new ControlFlow(method), types);
    }

    /** An outer loop comes first, and is then like a try statement to the inner. */
    static void expandAll(Body body) {
        for (MethodInsnNode call : Suspension.callsIn(body.method())) {
            if (Suspension.of(call) == Suspension.FOR_AWAIT) {
                new ForAwaitLoop(body, requireNonNull(Header.after(call))).expand();
                call.owner = Core.FOR_AWAIT;
            }
        }
    }

    private void expand() {
        closeOnFailure();
        extent.exits().forEach(this::closeOn);
        LabelNode loop = Code.targetBefore(method.instructions, header.store.getNext(), types.after(header.store));
        closings.insert(new JumpInsnNode(GOTO, loop));
        method.instructions.insert(header.store, closings);
        method.instructions.insertBefore(
                header.hasNext,
                Code.of(
                        Core.callStatic(Core.FOR_AWAIT, "request", Core.PROMISE, Core.ITERATOR),
                        await(),
                        iterator(),
                        Core.callStatic(Core.FOR_AWAIT, "receive", "Z", Core.OBJECT, Core.ITERATOR)));
        method.instructions.remove(header.hasNext);
    }

    private void closeOn(LoopExtent.Exit exit) {
        LabelNode closing = new LabelNode();
        LabelNode destination = exit.target();
        if (destination == null) {
            destination = Code.targetBefore(method.instructions, exit.from().getNext(), exit.types());
            method.instructions.insert(exit.from(), new JumpInsnNode(GOTO, closing));
        } else {
            ControlFlow.redirect(exit.from(), destination, closing);
        }
        closings.add(Code.of(closing, exit.types().toFrame()));
        closings.add(awaitClose());
        closings.add(new JumpInsnNode(GOTO, destination));
    }

    private void closeOnFailure() {
        List<TryCatchBlockNode> blocks = new ArrayList<>();
        for (TryCatchBlockNode block : extent.blocksHandledOutside()) {
            Set<LabelNode> handlers = new LinkedHashSet<>(extent.outerHandlers());
            handlers.add(block.handler);
            block.handler = closingHandler(localsFor(handlers), new JumpInsnNode(GOTO, block.handler), blocks);
        }
        LabelNode bodyFailed = closingHandler(localsFor(extent.outerHandlers()), new InsnNode(ATHROW), blocks);
        for (LoopExtent.Run run : extent.runs()) {
            LabelNode start = new LabelNode();
            LabelNode end = new LabelNode();
            method.instructions.insertBefore(run.first(), start);
            method.instructions.insert(run.last(), end);
            blocks.add(new TryCatchBlockNode(start, end, bodyFailed, null));
        }
        // The first match in the table wins, so these go after the handlers in the loop and before those around it.
        int inner = (int) method.tryCatchBlocks.stream()
                .takeWhile(block -> !extent.outerHandlers().contains(block.handler))
                .count();
        method.tryCatchBlocks.addAll(inner, blocks);
    }

    /** A handler that closes the source and leaves the failure to {@code onward}. Adds its own range to the blocks. */
    private LabelNode closingHandler(Types locals, AbstractInsnNode onward, List<TryCatchBlockNode> blocks) {
        LabelNode handler = new LabelNode();
        LabelNode closing = new LabelNode();
        LabelNode closed = new LabelNode();
        Types caught = locals.withStack(Core.THROWABLE);
        closings.add(Code.of(
                handler,
                caught.toFrame(),
                iterator(),
                Core.callStatic(Core.FOR_AWAIT, "bodyFailed", "V", Core.THROWABLE, Core.ITERATOR),
                closing));
        closings.add(awaitClose());
        closings.add(Code.of(
                new InsnNode(ACONST_NULL),
                closed,
                caught.toFrame(),
                iterator(),
                Core.callStatic(Core.FOR_AWAIT, "failure", Core.THROWABLE, Core.THROWABLE, Core.ITERATOR),
                onward));
        blocks.add(new TryCatchBlockNode(closing, closed, closed, null));
        return handler;
    }

    /** What holds all through the loop: its iterator, and what the handlers outside it expect. */
    private Types localsFor(Set<LabelNode> handlers) {
        Types locals = new Types(List.of(), List.of()).withLocal(header.store.var, Core.ITERATOR);
        for (LabelNode handler : handlers) {
            List<Object> expected =
                    Types.of(requireNonNull(Code.frameAt(handler))).locals();
            for (int slot = 0; slot < expected.size(); slot++) {
                if (TOP.equals(locals.local(slot))) {
                    locals = locals.withLocal(slot, expected.get(slot));
                }
            }
        }
        return locals;
    }

    private InsnList awaitClose() {
        return Code.of(
                iterator(),
                Core.callStatic(Core.FOR_AWAIT, "close", Core.PROMISE, Core.ITERATOR),
                await(),
                new InsnNode(POP));
    }

    private VarInsnNode iterator() {
        return new VarInsnNode(ALOAD, header.store.var);
    }

    private static MethodInsnNode await() {
        return Core.callStatic(Core.ASYNC, Suspension.AWAIT.method, Core.OBJECT, Core.PROMISE);
    }

    /**
     * What a compiler makes of the head of a for loop over an {@code Iterable}. Eclipse's puts the test after the body,
     * and a coverage tool may have put probes in between.
     *
     * @param store keeps the iterator
     * @param test jumps on the result of {@code hasNext}
     */
    record Header(VarInsnNode store, MethodInsnNode hasNext, JumpInsnNode test) {
        static @Nullable Header after(AbstractInsnNode forAwait) {
            AbstractInsnNode iterator = nextCallOrStore(forAwait);
            if (!Code.isCall(iterator, "iterator")
                    || !(nextCallOrStore(iterator) instanceof VarInsnNode store)
                    || !(nextCallOrStore(store) instanceof MethodInsnNode hasNext && Code.isCall(hasNext, "hasNext"))) {
                return null;
            }
            return hasNext.getPrevious() instanceof VarInsnNode load
                            && load.var == store.var
                            && Code.instructionAt(hasNext.getNext()) instanceof JumpInsnNode test
                            && (test.getOpcode() == IFEQ || test.getOpcode() == IFNE)
                    ? new Header(store, hasNext, test)
                    : null;
        }

        /** Where each turn begins. */
        AbstractInsnNode head() {
            return hasNext.getPrevious();
        }

        /** Where control goes when there is a value. */
        AbstractInsnNode bodyStart() {
            return Code.instructionAt(test.getOpcode() == IFNE ? test.label : test.getNext());
        }

        /** Or else the instruction at which straight code ends. */
        private static AbstractInsnNode nextCallOrStore(AbstractInsnNode from) {
            AbstractInsnNode node = from;
            boolean jumped = false;
            while (ControlFlow.fallsThrough(node) || (node.getOpcode() == GOTO && !jumped)) {
                jumped |= node.getOpcode() == GOTO;
                node = node.getOpcode() == GOTO ? ((JumpInsnNode) node).label : node.getNext();
                if (node instanceof MethodInsnNode || node.getOpcode() == ASTORE) {
                    break;
                }
            }
            return node;
        }
    }
}
