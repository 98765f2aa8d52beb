package io.phaseloop.weaver;

import static org.objectweb.asm.Opcodes.DOUBLE;
import static org.objectweb.asm.Opcodes.FLOAT;
import static org.objectweb.asm.Opcodes.F_NEW;
import static org.objectweb.asm.Opcodes.INTEGER;
import static org.objectweb.asm.Opcodes.LONG;
import static org.objectweb.asm.Opcodes.TOP;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FrameNode;

/**
 * What the verifier knows at one place, in ASM's terms: a constant of {@code Opcodes}, an internal name, or the label of
 * a {@code new} whose constructor has not run.
 *
 * @param locals by slot, so a long or a double is followed by {@code TOP}
 * @param stack by value, bottom first
 */
record Types(List<Object> locals, List<Object> stack) {
    static Types ofSlots(List<Object> locals, List<Object> stack) {
        return new Types(List.copyOf(locals), byValue(stack));
    }

    static Types of(FrameNode frame) {
        List<Object> slots = new ArrayList<>();
        for (Object type : frame.local) {
            slots.add(type);
            if (isWide(type)) {
                slots.add(TOP);
            }
        }
        return new Types(slots, frame.stack);
    }

    /** The type by which to choose an instruction for such a value. */
    static Type kindOf(Object type) {
        if (INTEGER.equals(type)) {
            return Type.INT_TYPE;
        }
        if (LONG.equals(type)) {
            return Type.LONG_TYPE;
        }
        if (FLOAT.equals(type)) {
            return Type.FLOAT_TYPE;
        }
        return DOUBLE.equals(type) ? Type.DOUBLE_TYPE : Type.getObjectType(Core.OBJECT);
    }

    Object local(int slot) {
        return slot < locals.size() ? locals.get(slot) : TOP;
    }

    Types withLocal(int slot, Object type) {
        List<Object> changed = new ArrayList<>(locals);
        while (changed.size() <= slot) {
            changed.add(TOP);
        }
        changed.set(slot, type);
        return new Types(changed, stack);
    }

    Types withStack(Object... values) {
        return new Types(locals, List.of(values));
    }

    Types pop(int values) {
        return new Types(locals, stack.subList(0, stack.size() - values));
    }

    FrameNode toFrame() {
        List<Object> values = byValue(locals);
        return new FrameNode(F_NEW, values.size(), values.toArray(), stack.size(), stack.toArray());
    }

    private static List<Object> byValue(List<Object> slots) {
        List<Object> values = new ArrayList<>();
        for (int slot = 0; slot < slots.size(); slot += isWide(slots.get(slot)) ? 2 : 1) {
            values.add(slots.get(slot));
        }
        return values;
    }

    private static boolean isWide(Object type) {
        return LONG.equals(type) || DOUBLE.equals(type);
    }
}
