package io.phaseloop.weaver;

import static org.objectweb.asm.Opcodes.GOTO;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Finds the body of a for loop, which a class file does not mark, and the ways out of it.
 *
 * <p>Control has left the loop when it comes to a return, to a place where the iterator is out of scope, or to one that
 * a try statement around the loop no longer guards. The last is how the copy of an outer {@code finally} shows, which
 * the compiler writes among the loop's own instructions before a jump out.
 */
final class LoopExtent {
    private final ForAwaitLoop.Header header;
    private final ControlFlow flow;
    private final TypeFlow types;
    private final Set<LabelNode> outerHandlers;
    private final Set<AbstractInsnNode> body = new HashSet<>();
    private final List<Exit> exits = new ArrayList<>();
    private final Set<TryCatchBlockNode> blocksHandledOutside = new LinkedHashSet<>();

    LoopExtent(ForAwaitLoop.Header header, ControlFlow flow, TypeFlow types) {
        this.header = header;
        this.flow = flow;
        this.types = types;
        this.outerHandlers = handlersOf(header.head());
        Deque<AbstractInsnNode> reached = new ArrayDeque<>(List.of(header.bodyStart()));
        for (AbstractInsnNode next = reached.poll(); next != null; next = reached.poll()) {
            if (!next.equals(header.head()) && body.add(next)) {
                follow(next, reached);
            }
        }
    }

    /** Those of the try statements around the loop, innermost first. */
    Set<LabelNode> outerHandlers() {
        return outerHandlers;
    }

    List<Exit> exits() {
        return exits;
    }

    /** Try ranges in the loop whose handlers are not. javac writes one for each accessor that a record pattern calls. */
    Set<TryCatchBlockNode> blocksHandledOutside() {
        return blocksHandledOutside;
    }

    /** The body, as stretches of adjacent instructions. */
    List<Run> runs() {
        List<Run> runs = new ArrayList<>();
        boolean inRun = false;
        for (AbstractInsnNode instruction : flow.instructions()) {
            boolean inBody = body.contains(instruction);
            if (inBody) {
                runs.add(new Run(inRun ? runs.remove(runs.size() - 1).first() : instruction, instruction));
            }
            inRun = inBody;
        }
        return runs;
    }

    private void follow(AbstractInsnNode instruction, Deque<AbstractInsnNode> reached) {
        for (TryCatchBlockNode block : flow.guardsOf(instruction)) {
            AbstractInsnNode handler = Code.instructionAt(block.handler);
            if (!outerHandlers.contains(block.handler)) {
                if (hasIterator(handler)) {
                    reached.add(handler);
                } else {
                    blocksHandledOutside.add(block);
                }
            }
        }
        for (LabelNode target : new LinkedHashSet<>(ControlFlow.jumpTargets(instruction))) {
            if (isOutside(Code.instructionAt(target))) {
                exits.add(new Exit(instruction, target, afterJump(instruction)));
            } else {
                reached.add(Code.instructionAt(target));
            }
        }
        if (ControlFlow.fallsThrough(instruction)) {
            AbstractInsnNode next = Code.instructionAt(instruction.getNext());
            if (isOutside(next)) {
                exits.add(new Exit(instruction, null, types.after(instruction)));
            } else {
                reached.add(next);
            }
        }
    }

    private boolean isOutside(AbstractInsnNode instruction) {
        return Code.isReturn(instruction)
                || !hasIterator(instruction)
                || !handlersOf(instruction).containsAll(outerHandlers);
    }

    private boolean hasIterator(AbstractInsnNode instruction) {
        return Core.ITERATOR.equals(types.before(instruction).local(header.store().var));
    }

    private Types afterJump(AbstractInsnNode jump) {
        if (jump.getOpcode() == GOTO) {
            return types.before(jump);
        }
        return jump instanceof JumpInsnNode
                ? types.after(jump)
                : types.before(jump).pop(1);
    }

    private Set<LabelNode> handlersOf(AbstractInsnNode instruction) {
        Set<LabelNode> handlers = new LinkedHashSet<>();
        flow.guardsOf(instruction).forEach(block -> handlers.add(block.handler));
        return handlers;
    }

    /** A way out: a jump to {@code target} or, if that is null, the step to the next instruction. */
    record Exit(AbstractInsnNode from, @Nullable LabelNode target, Types types) {}

    record Run(AbstractInsnNode first, AbstractInsnNode last) {}
}
