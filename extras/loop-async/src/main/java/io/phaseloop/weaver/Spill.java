package io.phaseloop.weaver;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DCONST_0;
import static org.objectweb.asm.Opcodes.FCONST_0;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.NULL;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.TOP;

import java.util.function.IntPredicate;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The code that moves the locals and operands of one suspension into the function's frame, and back. */
final class Spill {
    /** Empties the stack too. */
    final InsnList save = new InsnList();

    final InsnList restoreLocals = new InsnList();
    final InsnList restoreStack = new InsnList();

    private final int frameSlot;
    private int references;
    private int primitives;

    /** A local that is not kept comes back as null or zero, since later frames may still give it a type. */
    Spill(Types types, int firstSlot, IntPredicate isKept, int frameSlot) {
        this.frameSlot = frameSlot;
        for (int slot = firstSlot; slot < types.locals().size(); slot++) {
            Object type = types.local(slot);
            if (!TOP.equals(type)) {
                addLocal(slot, type, isKept.test(slot) && !NULL.equals(type));
            }
        }
        types.stack().forEach(this::addOperand);
    }

    /** How many of the frame's references are in use. */
    int references() {
        return references;
    }

    private void addLocal(int slot, Object type, boolean isKept) {
        Type kind = Types.kindOf(type);
        if (isKept) {
            save.add(new VarInsnNode(kind.getOpcode(ILOAD), slot));
            save.add(keep(type, restoreLocals));
        } else {
            restoreLocals.add(new InsnNode(zeroOf(kind)));
        }
        restoreLocals.add(new VarInsnNode(kind.getOpcode(ISTORE), slot));
    }

    private void addOperand(Object type) {
        if (NULL.equals(type)) {
            save.insert(new InsnNode(POP));
            restoreStack.add(new InsnNode(ACONST_NULL));
        } else {
            save.insert(keep(type, restoreStack));
        }
    }

    /** Returns the code that keeps the value on top of the stack, and adds to {@code restore} what pushes it again. */
    private InsnList keep(Object type, InsnList restore) {
        Type kind = Types.kindOf(type);
        String value = type instanceof String ? Core.OBJECT : kind.getDescriptor();
        int index = type instanceof String ? references++ : primitives++;
        restore.add(new VarInsnNode(ALOAD, frameSlot));
        restore.add(Code.number(index));
        restore.add(Core.callFrame(type instanceof String ? "reference" : kind.getClassName() + "Value", value, "I"));
        if (type instanceof String name && !name.equals(Core.OBJECT)) {
            restore.add(new TypeInsnNode(CHECKCAST, name));
        }
        return Code.of(
                new VarInsnNode(ALOAD, frameSlot),
                Code.number(index),
                Core.callStatic(Core.FRAME, "keep", "V", value, Core.FRAME, "I"));
    }

    private static int zeroOf(Type kind) {
        return switch (kind.getSort()) {
            case Type.INT -> ICONST_0;
            case Type.LONG -> LCONST_0;
            case Type.FLOAT -> FCONST_0;
            case Type.DOUBLE -> DCONST_0;
            default -> ACONST_NULL;
        };
    }
}
