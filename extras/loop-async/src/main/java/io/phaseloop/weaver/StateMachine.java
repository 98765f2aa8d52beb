package io.phaseloop.weaver;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.RETURN;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Rewrites a body's method, in place, as {@code Object resume(Frame frame, Object outcome)}.
 *
 * <p>A suspension saves the locals and returns, which runs no {@code finally}. The method begins with a switch that
 * restores them and jumps back to that place, where a failure is thrown inside the same try ranges. State 0 is the
 * start, whose locals are what the lambda captured. Each local keeps its slot, and so its name in a debugger.
 */
final class StateMachine {
    private final Body body;
    private final MethodNode method;
    private final TypeFlow types;
    private final int frameSlot;
    private final int outcomeSlot;
    private final List<LabelNode> states = new ArrayList<>();
    private final InsnList restorations = new InsnList();

    StateMachine(Body body) {
        this.body = body;
        this.method = body.method();
        this.types = new TypeFlow(body);
        this.frameSlot = Math.max(method.maxLocals, body.firstSlot() + 2);
        this.outcomeSlot = frameSlot + 1;
    }

    /** Returns the line of each suspension, in the order of the states. */
    List<Integer> build() {
        Map<MethodInsnNode, Spill> spills = planSpills();
        List<Integer> lines = spills.keySet().stream().map(Code::lineOf).toList();
        adaptFramesAndReturns();
        LabelNode start =
                Code.targetBefore(method.instructions, method.instructions.getFirst(), withFrame(types.atEntry()));
        addState(new Spill(types.atEntry(), body.firstSlot(), slot -> true, frameSlot), start);
        spills.forEach(this::suspendAt);
        method.instructions.insert(dispatch());

        method.desc = Core.RESUME;
        method.signature = null;
        method.parameters = null;
        method.visibleParameterAnnotations = null;
        method.invisibleParameterAnnotations = null;
        method.visibleTypeAnnotations = null;
        method.invisibleTypeAnnotations = null;
        return lines;
    }

    private Map<MethodInsnNode, Spill> planSpills() {
        Map<AbstractInsnNode, BitSet> live = new ControlFlow(method).liveSlots();
        Map<MethodInsnNode, Spill> spills = new LinkedHashMap<>();
        for (MethodInsnNode call : Suspension.callsIn(method)) {
            Types held = heldAcross(call);
            BitSet needed = requireNonNull(live.get(call));
            // A dead number pins nothing, so it is kept where a debugger would show it.
            Spill spill = new Spill(
                    held,
                    body.firstSlot(),
                    slot -> needed.get(slot) || (!(held.local(slot) instanceof String) && isNamed(slot, call)),
                    frameSlot);
            spills.put(call, spill);
        }
        return spills;
    }

    private Types heldAcross(MethodInsnNode call) {
        return types.before(call).pop(Type.getArgumentCount(call.desc) + (call.getOpcode() == INVOKESTATIC ? 0 : 1));
    }

    private boolean isNamed(int slot, AbstractInsnNode at) {
        InsnList code = method.instructions;
        return method.localVariables != null
                && method.localVariables.stream()
                        .anyMatch(local -> local.index == slot
                                && code.indexOf(local.start) < code.indexOf(at)
                                && code.indexOf(at) < code.indexOf(local.end));
    }

    private void adaptFramesAndReturns() {
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node instanceof FrameNode frame) {
                method.instructions.set(frame, withFrame(Types.of(frame)).toFrame());
            } else if (node.getOpcode() == RETURN) {
                method.instructions.insertBefore(node, new InsnNode(ACONST_NULL));
                method.instructions.set(node, new InsnNode(ARETURN));
            }
        }
    }

    private void suspendAt(MethodInsnNode call, Spill spill) {
        LabelNode resumption = new LabelNode();
        InsnList code = Code.of(new VarInsnNode(ALOAD, frameSlot), onFrame(call));
        code.add(spill.save);
        code.add(Code.of(
                new VarInsnNode(ALOAD, frameSlot),
                Code.number(states.size()),
                Code.number(spill.references()),
                Core.callFrame("suspend", Core.OBJECT, "I", "I"),
                new InsnNode(ARETURN),
                resumption,
                whenResuming(heldAcross(call)).toFrame()));
        code.add(spill.restoreStack);
        code.add(new VarInsnNode(ALOAD, outcomeSlot));
        code.add(Core.callStatic(Core.FRAME, "valueOf", Core.OBJECT, Core.OBJECT));
        if (Type.getReturnType(call.desc).equals(Type.VOID_TYPE)) {
            code.add(new InsnNode(POP));
        }
        method.instructions.insertBefore(call, code);
        method.instructions.remove(call);
        addState(spill, resumption);
    }

    /** The frame has a static method for each suspension, which takes the same operands and then the frame. */
    private static MethodInsnNode onFrame(MethodInsnNode call) {
        List<String> parameters = new ArrayList<>();
        if (call.getOpcode() != INVOKESTATIC) {
            parameters.add(call.owner);
        }
        for (Type argument : Type.getArgumentTypes(call.desc)) {
            parameters.add(argument.getInternalName());
        }
        parameters.add(Core.FRAME);
        return Core.callStatic(Core.FRAME, call.name, "V", parameters.toArray(String[]::new));
    }

    private void addState(Spill spill, LabelNode resumption) {
        LabelNode state = new LabelNode();
        states.add(state);
        Types self = new Types(types.atEntry().locals().subList(0, body.firstSlot()), List.of());
        restorations.add(Code.of(state, whenResuming(self).toFrame()));
        restorations.add(spill.restoreLocals);
        restorations.add(new JumpInsnNode(GOTO, resumption));
    }

    private InsnList dispatch() {
        InsnList code = Code.of(
                new VarInsnNode(ALOAD, body.firstSlot()),
                new VarInsnNode(ASTORE, frameSlot),
                new VarInsnNode(ALOAD, body.firstSlot() + 1),
                new VarInsnNode(ASTORE, outcomeSlot),
                new VarInsnNode(ALOAD, frameSlot),
                Core.callFrame("state", "I"),
                new TableSwitchInsnNode(0, states.size() - 1, states.get(0), states.toArray(LabelNode[]::new)));
        code.add(restorations);
        return code;
    }

    private Types withFrame(Types known) {
        return known.withLocal(frameSlot, Core.FRAME);
    }

    private Types whenResuming(Types known) {
        return withFrame(known).withLocal(outcomeSlot, Core.OBJECT).withStack();
    }
}
