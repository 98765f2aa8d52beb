package io.phaseloop.weaver;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The types before and after each instruction of a body, as it was when this was made. */
final class TypeFlow {
    private final Map<AbstractInsnNode, Types> before = new HashMap<>();
    private final Map<AbstractInsnNode, Types> after = new HashMap<>();
    private final Types atEntry;

    TypeFlow(Body body) {
        MethodNode method = body.method();
        AnalyzerAdapter analyzer =
                new AnalyzerAdapter(body.owner().name, method.access, method.name, method.desc, null);
        atEntry = Types.ofSlots(analyzer.locals, analyzer.stack);
        Types current = atEntry;
        for (AbstractInsnNode node : method.instructions) {
            before.put(node, current);
            node.accept(analyzer);
            // After a jump or a throw the analyzer knows nothing until the next frame.
            if (analyzer.locals != null) {
                current = Types.ofSlots(analyzer.locals, analyzer.stack);
                after.put(node, current);
            }
        }
    }

    Types atEntry() {
        return atEntry;
    }

    Types before(AbstractInsnNode instruction) {
        return requireNonNull(before.get(instruction));
    }

    /** For an instruction that can go on to the next. */
    Types after(AbstractInsnNode instruction) {
        return requireNonNull(after.get(instruction));
    }
}
