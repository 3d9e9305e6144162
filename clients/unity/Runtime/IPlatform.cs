#nullable enable
using System;
using System.Threading;
using System.Threading.Tasks;

namespace Meydan
{
    /// <summary>The network and the timers. The library calls them on its thread, and WebGL has neither of .NET's.</summary>
    public interface IPlatform
    {
        /// <summary>Opens a WebSocket with the subprotocol meydan.json. It lasts until <paramref name="closing"/>.</summary>
        Task<ISocket> ConnectAsync(Uri url, string? token, CancellationToken closing);

        /// <summary>Posts JSON, and follows no redirect.</summary>
        Task<(int Status, string Body)> PostAsync(Uri url, string? token, string json, CancellationToken closing);

        /// <summary>Returns after that time, or sooner if it is cut short. It does not throw.</summary>
        Task WaitAsync(TimeSpan time, CancellationToken cutShort);
    }

    /// <summary>An open WebSocket.</summary>
    public interface ISocket
    {
        /// <summary>Sends in order. It does not throw, since a failure shows in <see cref="ReceiveAsync"/>.</summary>
        void Send(string text);

        /// <summary>Throws <see cref="SocketClosedException"/> for the server's close.</summary>
        Task<string> ReceiveAsync();
    }

    public sealed class SocketClosedException : Exception
    {
        public SocketClosedException(int closeCode, string reason) : base($"the WebSocket closed with {closeCode}") =>
            (CloseCode, Reason) = (closeCode, reason);

        public int CloseCode { get; }

        public string Reason { get; }
    }
}
