package meydan.client

import com.google.protobuf.InvalidProtocolBufferException
import io.grpc.Metadata
import io.grpc.Status
import io.grpc.StatusException
import meydan.details.v1.BadRequest
import meydan.details.v1.ErrorInfo
import meydan.details.v1.RetryInfo
import meydan.v1.ErrorReason
import meydan.v1.Failure
import meydan.v1.retryDelayOrNull
import kotlin.time.Duration
import kotlin.time.Duration.Companion.seconds
import meydan.details.v1.Status as StatusDetails

/** Every failure of the library. It is not sealed, since it may gain kinds. */
public abstract class MeydanException private constructor(message: String?, cause: Throwable? = null) :
    Exception(message, cause) {
    /** The call may have taken effect all the same. */
    public var isOutcomeUnknown: Boolean = false
        internal set

    /** The service said no. The [reason] is unspecified if this library doesn't know it. */
    public class Refused internal constructor(
        public val reason: ErrorReason,
        public val code: Status.Code,
        message: String?,
        /** Such as `rule` for an illegal move. */
        public val metadata: Map<String, String> = emptyMap(),
        /** For an invalid field. */
        public val field: String? = null,
        /** For a limit that was reached. */
        public val retryAfter: Duration? = null,
    ) : MeydanException(message)

    /** No answer came. */
    public class Unreachable internal constructor(message: String?, cause: Throwable? = null) : MeydanException(message, cause)

    /** The token callback failed, or took too long. */
    public class NoToken internal constructor(cause: Throwable?) : MeydanException("the token callback gave no token", cause)

    /** A throw or move came too soon after the last one, and was not sent. */
    public class DoubleTap internal constructor() :
        MeydanException("taken for a double tap; a program passes the state that it chose from")

    /** The app has closed the client or the session. */
    public class Closed internal constructor() : MeydanException("closed by the app")
}

/** A limit that lasts longer is reported rather than waited out. */
private val LONGEST_LIMIT = 10.seconds

/** Without a reason, these come from a proxy or another service, which would only say so again. */
private val LASTING_CODES = setOf(Status.Code.UNIMPLEMENTED, Status.Code.UNAUTHENTICATED, Status.Code.PERMISSION_DENIED)
private val DETAILS = Metadata.Key.of("grpc-status-details-bin", Metadata.BINARY_BYTE_MARSHALLER)

internal fun StatusException.toMeydanException(): MeydanException = try {
    asRefusal() ?: MeydanException.Unreachable(message, this)
} catch (_: InvalidProtocolBufferException) {
    MeydanException.Unreachable(message, this)
}

private fun StatusException.asRefusal(): MeydanException.Refused? {
    val details = trailers?.get(DETAILS)?.let { StatusDetails.parseFrom(it).detailsList }.orEmpty()
    fun detail(name: String) = details.find { it.typeUrl.endsWith("/google.rpc.$name") }?.value

    val info = detail("ErrorInfo")?.let(ErrorInfo::parseFrom)?.takeIf { it.domain == "meydan" }
    if (info == null && status.code !in LASTING_CODES) return null
    return MeydanException.Refused(
        reason = ErrorReason.entries.find { it.name == "ERROR_REASON_${info?.reason}" } ?: ErrorReason.ERROR_REASON_UNSPECIFIED,
        code = status.code,
        message = status.description,
        metadata = info?.metadataMap.orEmpty(),
        field = detail("BadRequest")?.let(BadRequest::parseFrom)?.fieldViolationsList?.firstOrNull()?.field,
        retryAfter = detail("RetryInfo")?.let(RetryInfo::parseFrom)?.retryDelay?.toDuration(),
    )
}

internal fun StatusException.isFromService(): Boolean =
    toMeydanException().refusal?.takeIf { it.reason != ErrorReason.ERROR_REASON_UNSPECIFIED } != null

/** As the same request would have failed in a call. */
internal fun Failure.toMeydanException(): MeydanException {
    val status = Status.fromCodeValue(code).code
    if (status == Status.Code.DEADLINE_EXCEEDED) return MeydanException.Unreachable(message)
    val known = reason.takeUnless { it == ErrorReason.UNRECOGNIZED } ?: ErrorReason.ERROR_REASON_UNSPECIFIED
    val retryAfter = retryDelayOrNull?.toDuration()
    return MeydanException.Refused(known, status, message, metadataMap - "field", metadataMap["field"], retryAfter)
}

internal val MeydanException.refusal: MeydanException.Refused? get() = this as? MeydanException.Refused

internal fun MeydanException.isFor(reason: ErrorReason): Boolean = refusal?.reason == reason

internal fun MeydanException.leavesOutcomeUnknown(): Boolean = this is MeydanException.Unreachable ||
    (refusal?.code == Status.Code.UNAVAILABLE && !isFor(ErrorReason.ERROR_REASON_MAINTENANCE))

/** Whether the same request could succeed later. */
internal fun MeydanException.mayPass(): Boolean {
    val retryAfter = refusal?.retryAfter ?: return leavesOutcomeUnknown() || this is MeydanException.NoToken
    return retryAfter <= LONGEST_LIMIT
}
