package io.phaseloop.weaver;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** Weaves classes as they are loaded, for a compiler that does not run the processor: {@code -javaagent:loop-async.jar}. */
public final class WeavingAgent {
    private static final int MAJOR_VERSION_OFFSET = 6;

    private WeavingAgent() {}

    /** Called by the JVM. The agent has no options. */
    public static void premain(@Nullable String options, Instrumentation instrumentation) {
        instrumentation.addTransformer(new Transformer());
    }

    /** Reads the class's file, because loading a class from a transformer would leave that one unwoven. */
    private static @Nullable String superclassIfNotPublic(String type, ClassLoader loader) {
        try (InputStream file = loader.getResourceAsStream(type + ".class")) {
            if (file == null) {
                return null;
            }
            byte[] bytes = file.readAllBytes();
            // The JDK's own classes may be newer than ASM accepts, and their header reads the same in every version.
            ByteBuffer.wrap(bytes).putShort(MAJOR_VERSION_OFFSET, (short) Opcodes.V17);
            ClassReader header = new ClassReader(bytes);
            return (header.getAccess() & Opcodes.ACC_PUBLIC) == 0 ? header.getSuperName() : null;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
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
                byte[] woven = Weaver.weave(classFile, type -> superclassIfNotPublic(type, loader));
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
