package io.phaseloop.weaver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.tree.ClassNode;

/**
 * Turns each async body of a class into a state machine. It loads no class: every type that it needs is in the class
 * file's own frames. Any thread.
 */
public final class Weaver {
    private Weaver() {}

    /**
     * The woven class, or the same array if nothing in it awaits or yields, as nothing in a woven class does.
     *
     * @throws WeavingException if an await stands where it cannot work
     */
    public static byte[] weave(byte[] classFile) {
        return weave(classFile, type -> null);
    }

    static byte[] weave(byte[] classFile, HiddenTypes.Lookup lookup) {
        if (!mentionsAsync(classFile)) {
            return classFile;
        }
        ClassNode owner = read(classFile);
        List<Body> bodies = Body.allIn(owner);
        Placement.check(owner, bodies);
        bodies.removeIf(body -> Suspension.callsIn(body.method()).isEmpty());
        if (bodies.isEmpty()) {
            return classFile;
        }
        for (Body body : bodies) {
            PendingConstructions.postpone(body);
            ReturnSignal.passCatchBlocks(body);
            ForAwaitLoop.expandAll(body);
            Starter starter = new Starter(body);
            starter.install(new StateMachine(body).build());
            HiddenTypes.widen(body, lookup);
        }
        return write(owner, bodies);
    }

    /** Far cheaper than parsing, which matters to an agent that sees every class. */
    private static boolean mentionsAsync(byte[] classFile) {
        String text = new String(classFile, ISO_8859_1);
        return text.contains(Core.ASYNC) || text.contains(Core.YIELDER);
    }

    private static ClassNode read(byte[] classFile) {
        ClassNode owner = new ClassNode();
        try {
            new ClassReader(classFile).accept(owner, ClassReader.EXPAND_FRAMES);
        } catch (IllegalArgumentException unreadable) {
            throw new WeavingException(
                    0,
                    "The weaver cannot read this class (" + unreadable.getMessage()
                            + "). Compile for an older release, or use a newer loop-async.");
        }
        return owner;
    }

    private static byte[] write(ClassNode owner, List<Body> bodies) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        owner.accept(writer);
        try {
            return writer.toByteArray();
        } catch (MethodTooLargeException tooLarge) {
            int line = bodies.stream()
                    .filter(body -> body.method().name.equals(tooLarge.getMethodName()))
                    .mapToInt(body -> Code.lineOf(body.creations().get(0)))
                    .findFirst()
                    .orElse(0);
            throw new WeavingException(
                    line, "This async body is too large for one JVM method. Move a part into another async function.");
        }
    }
}
