package io.phaseloop.weaver;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.List;
import java.util.Map;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Warns of a promise that JavaScript would follow and Java does not, as in {@code thenRun(() -> save())}. As in
 * JavaScript, a block that does not return the promise drops it on purpose.
 */
final class DroppedPromises extends TreePathScanner<@Nullable Void, @Nullable Void> {
    private static final String SUPPRESSION = "dropped-promise";
    private static final String PROMISE = "io.phaseloop.Promise";

    /** Methods that take a function's result as it is, and what to call instead. */
    private static final Map<String, String> TAKING_A_FUNCTION = Map.ofEntries(
            entry(PROMISE + ".then", "thenCompose"),
            entry(PROMISE + ".thenAccept", "thenCompose"),
            entry(PROMISE + ".thenRun", "thenCompose"),
            entry(PROMISE + ".catching", "catchingCompose"),
            entry(PROMISE + ".catchingAccept", "catchingCompose"),
            entry(PROMISE + ".andFinally", "andFinallyCompose"),
            entry(PROMISE + ".tryCall", "tryCompose"),
            entry("io.phaseloop.Async.async", "asyncCompose"));

    /** Likewise for methods that take a value. */
    private static final Map<String, String> TAKING_A_VALUE = Map.of(
            "io.phaseloop.Resolvers.resolve", "adopt",
            "io.phaseloop.Resolvers.accept", "adopt",
            "io.phaseloop.async.Yielder.yield", "yieldCompose");

    private final Trees trees;
    private final Types types;

    DroppedPromises(ProcessingEnvironment environment) {
        this.trees = Trees.instance(environment);
        this.types = environment.getTypeUtils();
    }

    @Override
    public @Nullable Void visitMethodInvocation(MethodInvocationTree call, @Nullable Void unused) {
        if (trees.getElement(getCurrentPath()) instanceof ExecutableElement method) {
            String name = method.getEnclosingElement() + "." + method.getSimpleName();
            for (ExpressionTree argument : call.getArguments()) {
                TreePath path = new TreePath(getCurrentPath(), argument);
                if (TAKING_A_FUNCTION.containsKey(name) && returnsPromise(path)) {
                    warn(path, method, TAKING_A_FUNCTION.get(name));
                } else if (TAKING_A_VALUE.containsKey(name) && isPromise(trees.getTypeMirror(path))) {
                    warn(path, method, TAKING_A_VALUE.get(name));
                }
            }
        }
        return super.visitMethodInvocation(call, null);
    }

    private boolean returnsPromise(TreePath function) {
        Tree tree = function.getLeaf();
        if (tree instanceof ParenthesizedTree parenthesized) {
            return returnsPromise(new TreePath(function, parenthesized.getExpression()));
        }
        if (tree instanceof MemberReferenceTree && trees.getElement(function) instanceof ExecutableElement method) {
            return isPromise(
                    method.getKind() == ElementKind.CONSTRUCTOR
                            ? requireNonNull(method.getEnclosingElement()).asType()
                            : method.getReturnType());
        }
        if (tree instanceof LambdaExpressionTree lambda) {
            TreePath body = new TreePath(function, lambda.getBody());
            return lambda.getBody() instanceof ExpressionTree
                    ? isResult(body)
                    : Boolean.TRUE.equals(new Returns().scan(body, null));
        }
        return false;
    }

    /** A promise that is assigned is kept, not dropped. */
    private boolean isResult(TreePath expression) {
        return !(expression.getLeaf() instanceof AssignmentTree) && isPromise(trees.getTypeMirror(expression));
    }

    private boolean isPromise(@Nullable TypeMirror type) {
        return type != null && PROMISE.equals(String.valueOf(types.asElement(type)));
    }

    private void warn(TreePath at, ExecutableElement method, @Nullable String instead) {
        if (!isSuppressed(at)) {
            trees.printMessage(
                    Diagnostic.Kind.WARNING,
                    "[" + SUPPRESSION + "] " + method.getSimpleName()
                            + "() does not wait for this promise, though JavaScript would. Use " + instead + "().",
                    at.getLeaf(),
                    at.getCompilationUnit());
        }
    }

    private boolean isSuppressed(TreePath at) {
        for (TreePath path = at; path != null; path = path.getParentPath()) {
            Tree tree = path.getLeaf();
            boolean declares = tree instanceof MethodTree || tree instanceof VariableTree || tree instanceof ClassTree;
            Element declared = declares ? trees.getElement(path) : null;
            SuppressWarnings suppressed = declared == null ? null : declared.getAnnotation(SuppressWarnings.class);
            if (suppressed != null && List.of(suppressed.value()).contains(SUPPRESSION)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a lambda's own block returns a promise. */
    private final class Returns extends TreePathScanner<Boolean, @Nullable Void> {
        @Override
        public Boolean visitReturn(ReturnTree statement, @Nullable Void unused) {
            return statement.getExpression() != null
                    && isResult(new TreePath(getCurrentPath(), statement.getExpression()));
        }

        @Override
        public Boolean visitLambdaExpression(LambdaExpressionTree nested, @Nullable Void unused) {
            return false;
        }

        @Override
        public Boolean visitClass(ClassTree nested, @Nullable Void unused) {
            return false;
        }

        @Override
        public Boolean reduce(@Nullable Boolean first, @Nullable Boolean second) {
            return Boolean.TRUE.equals(first) || Boolean.TRUE.equals(second);
        }
    }
}
