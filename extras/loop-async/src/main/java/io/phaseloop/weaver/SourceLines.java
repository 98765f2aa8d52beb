package io.phaseloop.weaver;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LineMap;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.NavigableMap;
import java.util.TreeMap;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** The awaits and yields of one source file, by line. The weaver names a line, but javac reports only at a tree. */
final class SourceLines {
    private final NavigableMap<Long, Tree> suspensions = new TreeMap<>();

    void add(TreePath source, Trees trees) {
        new TreePathScanner<@Nullable Void, @Nullable Void>() {
            @Override
            public @Nullable Void visitMethodInvocation(MethodInvocationTree call, @Nullable Void unused) {
                note(call.getMethodSelect());
                return super.visitMethodInvocation(call, null);
            }

            @Override
            public @Nullable Void visitMemberReference(MemberReferenceTree reference, @Nullable Void unused) {
                note(reference);
                return super.visitMemberReference(reference, null);
            }

            private void note(ExpressionTree name) {
                Element method = trees.getElement(new TreePath(getCurrentPath(), name));
                if (method != null && isSuspension(method)) {
                    long start = trees.getSourcePositions().getStartPosition(source.getCompilationUnit(), name);
                    // With -g:none there are no lines.
                    LineMap lines = source.getCompilationUnit().getLineMap();
                    suspensions.putIfAbsent(lines == null ? 0 : lines.getLineNumber(start), name);
                }
            }
        }.scan(source, null);
    }

    boolean isEmpty() {
        return suspensions.isEmpty();
    }

    /** The suspension on the line or else the next, since a class file gives a long expression its first line. */
    Tree at(int line) {
        var next = suspensions.ceilingEntry((long) line);
        return requireNonNull(next != null ? next : suspensions.lastEntry()).getValue();
    }

    private static boolean isSuspension(Element method) {
        String owner = String.valueOf(method.getEnclosingElement()).replace('.', '/');
        return Suspension.of(owner, method.getSimpleName().toString()) != null;
    }
}
