package io.phaseloop.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Finds handles for the few fields whose volatile writes cost more than the work around them. */
public final class Fields {
    private Fields() {}

    /** A boolean field of the lookup's own class. */
    public static VarHandle flag(MethodHandles.Lookup owner, String name) {
        try {
            return owner.findVarHandle(owner.lookupClass(), name, boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }
}
