package io.phaseloop.weaver;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The calls at which a body can be suspended. */
enum Suspension {
    AWAIT(Core.ASYNC, "await"),
    FOR_AWAIT(Core.ASYNC, "forAwait"),
    YIELD(Core.YIELDER, "yield"),
    YIELD_COMPOSE(Core.YIELDER, "yieldCompose"),
    YIELD_ALL(Core.YIELDER, "yieldAll");

    private static final List<Suspension> ALL = List.of(values());

    final String owner;
    final String method;

    Suspension(String owner, String method) {
        this.owner = owner;
        this.method = method;
    }

    static @Nullable Suspension of(String owner, String method) {
        for (Suspension suspension : ALL) {
            if (suspension.owner.equals(owner) && suspension.method.equals(method)) {
                return suspension;
            }
        }
        return null;
    }

    static @Nullable Suspension of(AbstractInsnNode instruction) {
        return instruction instanceof MethodInsnNode call ? of(call.owner, call.name) : null;
    }

    static List<MethodInsnNode> callsIn(MethodNode method) {
        List<MethodInsnNode> calls = new ArrayList<>();
        for (AbstractInsnNode instruction : method.instructions) {
            if (of(instruction) != null) {
                calls.add((MethodInsnNode) instruction);
            }
        }
        return calls;
    }

    boolean needsGenerator() {
        return owner.equals(Core.YIELDER);
    }
}
