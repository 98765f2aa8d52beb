import org.jspecify.annotations.NullMarked;

/** Lets BlockHound find blocking calls on a loop. */
@NullMarked
module io.phaseloop.blockhound {
    requires transitive reactor.blockhound;
    requires transitive io.phaseloop;

    exports io.phaseloop.blockhound;

    provides reactor.blockhound.integration.BlockHoundIntegration with
            io.phaseloop.blockhound.LoopIntegration;
}
