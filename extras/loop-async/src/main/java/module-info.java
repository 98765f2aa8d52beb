import org.jspecify.annotations.NullMarked;

/** Turns the bodies of async functions into state machines, as they are compiled or as they are loaded. */
@NullMarked
module io.phaseloop.weaver {
    requires static transitive org.jspecify;
    requires transitive java.compiler;
    requires transitive java.instrument;
    requires jdk.compiler;
    requires org.objectweb.asm.commons;
    requires org.objectweb.asm.tree;

    exports io.phaseloop.weaver;
}
