package io.phaseloop.weaver.random;

import static io.phaseloop.weaver.random.Text.each;
import static io.phaseloop.weaver.random.Text.same;

import io.phaseloop.weaver.random.Scope.ValueType;
import io.phaseloop.weaver.random.Scope.Variable;
import java.util.List;

/** A few async functions and generators that call each other and run side by side, in Java and in JavaScript. */
record RandomProgram(String name, Text text) {
    private static final String IMPORTS = """
            import static io.phaseloop.Async.*;
            import static io.phaseloop.weaver.random.Script.*;
            import io.phaseloop.Async;
            import io.phaseloop.Promise;
            import io.phaseloop.async.AsyncGenerator;
            """;

    static RandomProgram of(int seed) {
        Dice dice = new Dice(seed);
        Statements statements = new Statements(dice);
        Expressions expressions = statements.expressions;
        String name = "Program" + seed;
        boolean isInterface = dice.oneIn(4);
        Text members = Text.NONE;
        int count = 2 + dice.below(2);
        for (int i = 0; i < count; i++) {
            boolean isGenerator = i < count - 1 && !dice.oneIn(3);
            boolean isStatic = dice.oneIn(2);
            Scope scope = parameters(isStatic, i < count - 1 ? 3 : 4);
            members = members.then(each(
                    "#0 #1<Integer> f#2(int p, long q) {\nreturn #3;\n}\n",
                    "const f#2 = (p, q) => #3;\n",
                    isStatic ? "static" : isInterface ? "default" : "private",
                    isGenerator ? "AsyncGenerator" : "Promise",
                    i,
                    isGenerator ? statements.generatorCall(scope) : statements.asyncCall(scope)));
            (isGenerator ? expressions.generators : expressions.functions)
                    .add(each(isStatic ? "f#0" : "SELF.f#0", "f#0", i));
        }
        Text last = expressions.functions.get(expressions.functions.size() - 1);
        Text main =
                same("watch(-1, #0(1, 7));\nwatch(-2, #0(6, 2));\nwatch(-3, #0(5, 0));\nwatch(-4, #0(2, 9));\n", last);
        if (!expressions.generators.isEmpty()) {
            Text byHand = statements.driveByHand(new Scope(List.of(), List.of(), null, 0));
            main = main.then(each("async(() -> {\n#0});\n", "(async () => {\n#0})();\n", byHand));
        }
        String type = isInterface
                ? "public interface #0 {\n#0 SELF = new #0() {};\ndefault int own() { return 5; }\n"
                : "public class #0 {\nstatic final #0 SELF = new #0();\nint own() { return 5; }\n";
        return new RandomProgram(
                name,
                each(
                        IMPORTS + type + "#1public static void main() {\n#2}\n}\n",
                        "const own = () => 5;\n#1#2",
                        name,
                        members,
                        main));
    }

    /** A body that uses {@code own()} captures {@code this}. */
    private static Scope parameters(boolean isStatic, int depth) {
        Scope scope = new Scope(
                List.of(new Variable("p", ValueType.INT, true), new Variable("q", ValueType.LONG, true)),
                List.of(),
                null,
                depth);
        return isStatic ? scope : scope.with(new Variable("own()", ValueType.INT, true));
    }
}
