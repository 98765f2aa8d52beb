package io.phaseloop.weaver;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.NULL;
import static org.objectweb.asm.Opcodes.POP;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Mends {@code new Order(await(id))}. The JVM lets nothing store an object whose constructor has not run, so a null
 * stands in for it, and the object is made after its arguments.
 */
final class PendingConstructions {
    private PendingConstructions() {}

    static void postpone(Body body) {
        MethodNode method = body.method();
        TypeFlow flow = new TypeFlow(body);
        Set<Object> pending = new HashSet<>();
        for (MethodInsnNode suspension : Suspension.callsIn(method)) {
            Types types = flow.before(suspension);
            Stream.concat(types.locals().stream(), types.stack().stream())
                    .filter(Label.class::isInstance)
                    .forEach(pending::add);
        }
        UnaryOperator<Object> standIn =
                type -> type instanceof LabelNode label && pending.contains(label.getLabel()) ? NULL : type;
        int firstFreeSlot = method.maxLocals;
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node instanceof FrameNode frame) {
                frame.local.replaceAll(standIn);
                frame.stack.replaceAll(standIn);
            } else if (node.getOpcode() == NEW) {
                List<Object> stack = flow.after(node).stack();
                if (pending.contains(stack.get(stack.size() - 1))) {
                    // The first new stays, so that the class is still initialized before the arguments are evaluated.
                    method.instructions.insert(node, Code.of(new InsnNode(POP), new InsnNode(ACONST_NULL)));
                }
            } else if (node instanceof MethodInsnNode call && call.name.equals("<init>")) {
                List<Object> below =
                        flow.before(call).pop(Type.getArgumentCount(call.desc)).stack();
                Object receiver = below.get(below.size() - 1);
                if (pending.contains(receiver)) {
                    allocateBefore(call, Collections.frequency(below, receiver), method, firstFreeSlot);
                }
            }
        }
    }

    private static void allocateBefore(MethodInsnNode constructor, int copies, MethodNode method, int firstFreeSlot) {
        InsnList code = new InsnList();
        InsnList reloads = new InsnList();
        int slot = firstFreeSlot;
        for (Type argument : Type.getArgumentTypes(constructor.desc)) {
            code.insert(new VarInsnNode(argument.getOpcode(ISTORE), slot));
            reloads.add(new VarInsnNode(argument.getOpcode(ILOAD), slot));
            slot += argument.getSize();
        }
        method.maxLocals = Math.max(method.maxLocals, slot);
        for (int i = 0; i < copies; i++) {
            code.add(new InsnNode(POP));
        }
        code.add(new TypeInsnNode(NEW, constructor.owner));
        for (int i = 1; i < copies; i++) {
            code.add(new InsnNode(DUP));
        }
        code.add(reloads);
        method.instructions.insertBefore(constructor, code);
    }
}
