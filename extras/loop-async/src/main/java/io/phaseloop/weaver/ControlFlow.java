package io.phaseloop.weaver;

import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.MONITORENTER;
import static org.objectweb.asm.Opcodes.MONITOREXIT;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Where control can go from each instruction of a method, as it was when this was made, and what follows from that. */
final class ControlFlow {
    private final List<AbstractInsnNode> instructions = new ArrayList<>();
    private final Map<AbstractInsnNode, List<TryCatchBlockNode>> guards = new HashMap<>();

    ControlFlow(MethodNode method) {
        for (AbstractInsnNode node : method.instructions) {
            if (Code.isInstruction(node)) {
                instructions.add(node);
            }
        }
        for (TryCatchBlockNode block : method.tryCatchBlocks) {
            for (AbstractInsnNode node = block.start; !node.equals(block.end); node = node.getNext()) {
                guards.computeIfAbsent(node, key -> new ArrayList<>()).add(block);
            }
        }
    }

    static List<LabelNode> jumpTargets(AbstractInsnNode instruction) {
        List<LabelNode> targets = new ArrayList<>();
        if (instruction instanceof JumpInsnNode jump) {
            targets.add(jump.label);
        } else if (instruction instanceof TableSwitchInsnNode table) {
            targets.addAll(table.labels);
            targets.add(table.dflt);
        } else if (instruction instanceof LookupSwitchInsnNode lookup) {
            targets.addAll(lookup.labels);
            targets.add(lookup.dflt);
        }
        return targets;
    }

    static void redirect(AbstractInsnNode instruction, LabelNode from, LabelNode to) {
        if (instruction instanceof JumpInsnNode jump) {
            jump.label = to;
        } else if (instruction instanceof TableSwitchInsnNode table) {
            table.labels.replaceAll(label -> label.equals(from) ? to : label);
            table.dflt = table.dflt.equals(from) ? to : table.dflt;
        } else if (instruction instanceof LookupSwitchInsnNode lookup) {
            lookup.labels.replaceAll(label -> label.equals(from) ? to : label);
            lookup.dflt = lookup.dflt.equals(from) ? to : lookup.dflt;
        }
    }

    static boolean fallsThrough(AbstractInsnNode instruction) {
        return instruction.getOpcode() != GOTO
                && instruction.getOpcode() != ATHROW
                && !Code.isReturn(instruction)
                && !(instruction instanceof TableSwitchInsnNode)
                && !(instruction instanceof LookupSwitchInsnNode);
    }

    List<AbstractInsnNode> instructions() {
        return instructions;
    }

    /** The try ranges that hold the instruction, innermost first. */
    List<TryCatchBlockNode> guardsOf(AbstractInsnNode instruction) {
        return guards.getOrDefault(instruction, List.of());
    }

    /** The slots whose values may yet be read, before each instruction. */
    Map<AbstractInsnNode, BitSet> liveSlots() {
        Map<AbstractInsnNode, BitSet> live = new HashMap<>();
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int i = instructions.size() - 1; i >= 0; i--) {
                AbstractInsnNode instruction = instructions.get(i);
                BitSet slots = liveBefore(instruction, live);
                changed |= !slots.equals(live.put(instruction, slots));
            }
        }
        return live;
    }

    private BitSet liveBefore(AbstractInsnNode instruction, Map<AbstractInsnNode, BitSet> live) {
        BitSet none = new BitSet();
        BitSet slots = new BitSet();
        successors(instruction).forEach(next -> slots.or(live.getOrDefault(next, none)));
        if (instruction instanceof VarInsnNode access) {
            slots.set(access.var, access.getOpcode() < ISTORE);
        } else if (instruction instanceof IincInsnNode increment) {
            slots.set(increment.var);
        }
        handlers(instruction).forEach(handler -> slots.or(live.getOrDefault(handler, none)));
        return slots;
    }

    /** The instructions that run inside a {@code synchronized} block. */
    Set<AbstractInsnNode> underMonitor() {
        record Step(AbstractInsnNode instruction, int monitors) {}
        Set<AbstractInsnNode> seen = new HashSet<>();
        Set<AbstractInsnNode> locked = new HashSet<>();
        Deque<Step> steps = new ArrayDeque<>(List.of(new Step(instructions.get(0), 0)));
        for (Step step = steps.poll(); step != null; step = steps.poll()) {
            AbstractInsnNode instruction = step.instruction();
            int held = step.monitors();
            if (seen.add(instruction)) {
                if (held > 0) {
                    locked.add(instruction);
                }
                int opcode = instruction.getOpcode();
                int heldAfter = held + (opcode == MONITORENTER ? 1 : 0) - (opcode == MONITOREXIT ? 1 : 0);
                successors(instruction).forEach(next -> steps.add(new Step(next, heldAfter)));
                handlers(instruction).forEach(handler -> steps.add(new Step(handler, held)));
            }
        }
        return locked;
    }

    private static List<AbstractInsnNode> successors(AbstractInsnNode instruction) {
        List<AbstractInsnNode> successors = new ArrayList<>(jumpTargets(instruction));
        if (fallsThrough(instruction)) {
            successors.add(instruction.getNext());
        }
        successors.replaceAll(Code::instructionAt);
        return successors;
    }

    /** No exception gets past a handler that takes all. */
    private List<AbstractInsnNode> handlers(AbstractInsnNode instruction) {
        List<AbstractInsnNode> handlers = new ArrayList<>();
        for (TryCatchBlockNode block : guardsOf(instruction)) {
            handlers.add(Code.instructionAt(block.handler));
            if (block.type == null) {
                break;
            }
        }
        return handlers;
    }
}
