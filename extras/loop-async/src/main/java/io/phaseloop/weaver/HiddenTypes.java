package io.phaseloop.weaver;

import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Java lets code hold a value of a type that another package keeps to itself, but the JVM refuses the cast that brings
 * it back after a suspension. Such a body knows each hidden type by its nearest superclass that it may name.
 */
final class HiddenTypes {
    private final Body body;
    private final Lookup lookup;

    /** What the compiler or a class loader knows of other classes, by their internal names. */
    @FunctionalInterface
    interface Lookup {
        /** Null if the type is unknown, or is public to the JVM, as a protected member is too. */
        @Nullable
        String superclassIfNotPublic(String type);
    }

    private HiddenTypes(Body body, Lookup lookup) {
        this.body = body;
        this.lookup = lookup;
    }

    static void widen(Body body, Lookup lookup) {
        HiddenTypes types = new HiddenTypes(body, lookup);
        if (types.widenCasts()) {
            body.method().instructions.forEach(types::adapt);
        }
    }

    /** Returns whether any cast was to a hidden type. */
    private boolean widenCasts() {
        boolean widened = false;
        for (AbstractInsnNode node : body.method().instructions) {
            if (node instanceof TypeInsnNode cast && cast.getOpcode() == CHECKCAST) {
                String visible = visible(cast.desc);
                widened |= !visible.equals(cast.desc);
                cast.desc = visible;
            }
        }
        return widened;
    }

    private void adapt(AbstractInsnNode node) {
        if (node instanceof FrameNode frame) {
            UnaryOperator<Object> widen = type -> type instanceof String name ? visible(name) : type;
            frame.local.replaceAll(widen);
            frame.stack.replaceAll(widen);
        } else if (node instanceof MethodInsnNode call) {
            requireVisible(Type.getObjectType(call.owner), call, call.name);
            List.of(Type.getArgumentTypes(call.desc)).forEach(type -> requireVisible(type, call, call.name));
        } else if (node instanceof FieldInsnNode field
                && (field.getOpcode() == PUTFIELD || field.getOpcode() == PUTSTATIC)) {
            requireVisible(Type.getType(field.desc), field, field.name);
        }
    }

    private void requireVisible(Type type, AbstractInsnNode use, String member) {
        if (!visible(type).equals(type)) {
            throw new WeavingException(
                    Code.lineOf(use),
                    member + " takes a value of " + type.getClassName() + ", which is not public and so cannot be held"
                            + " across an await. Await first, and then get the value.");
        }
    }

    private String visible(String internalName) {
        return visible(Type.getObjectType(internalName)).getInternalName();
    }

    private Type visible(Type type) {
        if (type.getSort() == Type.ARRAY) {
            return Type.getType("[".repeat(type.getDimensions()) + visible(type.getElementType()));
        }
        if (type.getSort() != Type.OBJECT || packageOf(type.getInternalName()).equals(packageOf(body.owner().name))) {
            return type;
        }
        String superclass = lookup.superclassIfNotPublic(type.getInternalName());
        return superclass == null ? type : visible(Type.getObjectType(superclass));
    }

    private static String packageOf(String internalName) {
        return internalName.substring(0, internalName.lastIndexOf('/') + 1);
    }
}
