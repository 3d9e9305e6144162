package meydan.client

import io.grpc.ManagedChannel
import io.grpc.okhttp.OkHttpChannelBuilder
import java.net.URI

/** Holds the current connection. A retired one closes when its last call has ended. */
internal class Channels(private val dial: () -> ManagedChannel) {
    private var current: ManagedChannel? = null
    private var isClosed = false

    @Synchronized
    fun current(): ManagedChannel {
        if (isClosed) throw MeydanException.Closed()
        try {
            return current ?: dial().also { current = it }
        } catch (failure: RuntimeException) {
            throw MeydanException.Unreachable("no channel could be made", failure)
        }
    }

    /** The next call gets a new connection, and so need not wait out gRPC's own backoff of up to two minutes. */
    @Synchronized
    fun retire(used: ManagedChannel? = current) {
        if (used !== current) return
        current?.shutdown()
        current = null
    }

    @Synchronized
    fun close() {
        isClosed = true
        retire()
    }
}

internal fun dialerFor(url: String): () -> ManagedChannel {
    val address = runCatching { URI(url) }.getOrNull()
    require(address?.host != null && address.scheme in setOf("https", "http")) {
        "the server's URL must read like https://HOST:PORT or http://HOST:PORT"
    }
    val hasTls = address.scheme == "https"
    val usualPort = if (hasTls) 443 else 80
    val port = if (address.port < 0) usualPort else address.port
    return {
        val builder = OkHttpChannelBuilder.forAddress(address.host, port)
        (if (hasTls) builder else builder.usePlaintext()).build()
    }
}
