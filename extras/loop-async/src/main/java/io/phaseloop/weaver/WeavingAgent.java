package io.phaseloop.weaver;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;

/** Weaves classes as they are loaded, for a compiler that does not run the processor: {@code -javaagent:loop-async.jar}. */
public final class WeavingAgent {
    private WeavingAgent() {}

    /** Called by the JVM. The agent has no options. */
    public static void premain(@Nullable String options, Instrumentation instrumentation) {
        instrumentation.addTransformer(new Transformer());
    }

    private static final class Transformer implements ClassFileTransformer {
        @Override
        public byte @Nullable [] transform(
                @Nullable ClassLoader loader,
                @Nullable String name,
                @Nullable Class<?> redefined,
                @Nullable ProtectionDomain domain,
                byte[] classFile) {
            // The weaver cannot be asked about a class that it is itself loading.
            if (loader == null || (name != null && name.startsWith("io/phaseloop/weaver/"))) {
                return null;
            }
            try {
                byte[] woven = Weaver.weave(classFile);
                return woven == classFile ? null : woven;
            } catch (RuntimeException failure) {
                // The JVM would swallow it. No logger is used, since one may not be loaded this early.
                String why = failure instanceof WeavingException ? failure.getMessage() : failure.toString();
                System.err.println("loop-async cannot weave " + name + ", so its first await will fail:\n" + why);
                return null;
            }
        }
    }
}
