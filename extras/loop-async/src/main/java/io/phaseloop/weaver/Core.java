package io.phaseloop.weaver;

import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** The types that woven code uses, by their internal names. The weaver itself does not depend on loop-core. */
final class Core {
    static final String ASYNC = "io/phaseloop/Async";
    static final String PROMISE = "io/phaseloop/Promise";
    static final String ASYNC_BODY = "io/phaseloop/async/AsyncBody";
    static final String ASYNC_ACTION = "io/phaseloop/async/AsyncAction";
    static final String GENERATOR_BODY = "io/phaseloop/async/GeneratorBody";
    static final String YIELDER = "io/phaseloop/async/Yielder";
    static final String FRAME = "io/phaseloop/async/woven/Frame";
    static final String STATE_MACHINE = "io/phaseloop/async/woven/StateMachine";
    static final String WOVEN_BODY = "io/phaseloop/async/woven/WovenBody";
    static final String FOR_AWAIT = "io/phaseloop/async/woven/ForAwait";
    static final String RETURN_SIGNAL = "io/phaseloop/async/woven/ReturnSignal";

    static final String OBJECT = "java/lang/Object";
    static final String THROWABLE = "java/lang/Throwable";
    static final String ITERATOR = "java/util/Iterator";

    /** The descriptor of a woven body: it takes its frame and the outcome of what it awaited. */
    static final String RESUME = descriptor(OBJECT, FRAME, OBJECT);

    private Core() {}

    static MethodInsnNode callStatic(String owner, String name, String result, String... parameters) {
        return new MethodInsnNode(INVOKESTATIC, owner, name, descriptor(result, parameters));
    }

    static MethodInsnNode callFrame(String name, String result, String... parameters) {
        return new MethodInsnNode(INVOKEVIRTUAL, FRAME, name, descriptor(result, parameters));
    }

    /** Each type is an internal name, or the one letter of a primitive. */
    static String descriptor(String result, String... parameters) {
        StringBuilder descriptor = new StringBuilder("(");
        for (String parameter : parameters) {
            descriptor.append(type(parameter));
        }
        return descriptor.append(')').append(type(result)).toString();
    }

    private static Type type(String name) {
        return name.length() == 1 ? Type.getType(name) : Type.getObjectType(name);
    }
}
