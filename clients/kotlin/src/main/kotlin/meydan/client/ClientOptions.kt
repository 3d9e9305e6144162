package meydan.client

import kotlin.time.Duration
import kotlin.time.Duration.Companion.seconds

/** Set in the block after [MeydanClient]'s address. */
public class ClientOptions internal constructor() {
    /** Gets a token at first, and again whenever the service refuses the last. Leave it out for a server without keys. */
    public var token: (suspend () -> String)? = null

    /** For each try of a call, a stream's first message, and the token callback. */
    public var callTimeout: Duration = 10.seconds

    /** For how long a call, or joining a game, is tried again. */
    public var patience: Duration = 60.seconds

    /** A stream that is quiet for this long is opened again. The default is three of the server's heartbeats. */
    public var silence: Duration = 45.seconds

    /** Hears of each failure that will be tried again, for a log. It must not throw. */
    public var onRetry: (MeydanException) -> Unit = {}
}
