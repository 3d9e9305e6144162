#nullable enable
using System;
using System.Threading;
using System.Threading.Tasks;

namespace Meydan
{
    public sealed class ClientOptions
    {
        /// <summary>Gets a token at first, and again whenever the service refuses the last. A server without keys needs none.</summary>
        public Func<Task<string>>? Token { get; set; }

        /// <summary>For each try of a call, a stream's first message, and the token callback.</summary>
        public TimeSpan CallTimeout { get; set; } = TimeSpan.FromSeconds(10);

        /// <summary>For how long a call, or joining a game, is tried again.</summary>
        public TimeSpan Patience { get; set; } = TimeSpan.FromSeconds(60);

        /// <summary>A stream that is quiet for this long is opened again. The default is three of the server's heartbeats.</summary>
        public TimeSpan Silence { get; set; } = TimeSpan.FromSeconds(45);

        /// <summary>Hears of each failure that will be tried again, for a log.</summary>
        public Action<MeydanException>? OnRetry { get; set; }

        /// <summary>
        /// The thread on which the library works and calls the app back. It must run one callback at a time. The default is that
        /// of the thread which makes these options, such as Unity's main one. Null means the thread pool, where
        /// an exception from a handler ends the process.
        /// </summary>
        public SynchronizationContext? Context { get; set; } = SynchronizationContext.Current;

        /// <summary>Replace it for a WebSocket of your own, as with a pinned certificate.</summary>
        public IPlatform Platform { get; set; } = new DefaultPlatform();
    }
}
