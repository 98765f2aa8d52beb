package io.phaseloop.weaver;

import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SIPUSH;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Small tools for lists of instructions, in which ASM also keeps labels, frames and line numbers. */
final class Code {
    private Code() {}

    static InsnList of(AbstractInsnNode... instructions) {
        InsnList list = new InsnList();
        for (AbstractInsnNode instruction : instructions) {
            list.add(instruction);
        }
        return list;
    }

    static AbstractInsnNode number(int value) {
        return value <= 5 ? new InsnNode(ICONST_0 + value) : new IntInsnNode(SIPUSH, value);
    }

    static boolean isInstruction(AbstractInsnNode node) {
        return node.getOpcode() >= 0;
    }

    static boolean isReturn(AbstractInsnNode node) {
        return node.getOpcode() >= IRETURN && node.getOpcode() <= RETURN;
    }

    static boolean isCall(@Nullable AbstractInsnNode node, String name) {
        return node instanceof MethodInsnNode call && call.name.equals(name);
    }

    /** The instruction that runs when control reaches the node. */
    static AbstractInsnNode instructionAt(AbstractInsnNode node) {
        AbstractInsnNode instruction = node;
        while (!isInstruction(instruction)) {
            instruction = instruction.getNext();
        }
        return instruction;
    }

    /** The frame that the class file gives for the instruction at the node. */
    static @Nullable FrameNode frameAt(AbstractInsnNode node) {
        for (AbstractInsnNode next = node; !isInstruction(next); next = next.getNext()) {
            if (next instanceof FrameNode frame) {
                return frame;
            }
        }
        return null;
    }

    /** Makes the place before the node a target for jumps. One instruction can have only one frame. */
    static LabelNode targetBefore(InsnList code, AbstractInsnNode node, Types types) {
        LabelNode label = new LabelNode();
        code.insertBefore(node, frameAt(node) == null ? of(label, types.toFrame()) : of(label));
        return label;
    }

    /** Zero if the class has no line numbers. */
    static int lineOf(AbstractInsnNode instruction) {
        for (AbstractInsnNode node = instruction; node != null; node = node.getPrevious()) {
            if (node instanceof LineNumberNode number) {
                return number.line;
            }
        }
        return 0;
    }
}
