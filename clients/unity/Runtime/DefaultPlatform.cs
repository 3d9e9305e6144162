#if !UNITY_WEBGL || UNITY_EDITOR
#nullable enable
using System;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Http;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Meydan
{
    /// <summary>.NET's own network. Each call has a new connection, since a phone's idle ones die unseen.</summary>
    internal sealed class DefaultPlatform : IPlatform
    {
        /// <summary>A timer can take no more.</summary>
        private static readonly TimeSpan LongestWait = TimeSpan.FromMilliseconds(int.MaxValue);

        public async Task<ISocket> ConnectAsync(Uri url, string? token, CancellationToken closing)
        {
            var socket = new ClientWebSocket();
            socket.Options.AddSubProtocol("meydan.json");
            // The streams have heartbeats of their own.
            socket.Options.KeepAliveInterval = TimeSpan.Zero;
            if (token != null) socket.Options.SetRequestHeader("Authorization", "Bearer " + token);
            closing.Register(socket.Dispose);
            await socket.ConnectAsync(url, closing);
            return new Socket(socket, closing);
        }

        public async Task<(int Status, string Body)> PostAsync(Uri url, string? token, string json, CancellationToken closing)
        {
            var handler = new HttpClientHandler { AllowAutoRedirect = false, AutomaticDecompression = DecompressionMethods.GZip };
            using var client = new HttpClient(handler) { Timeout = Timeout.InfiniteTimeSpan };
            client.DefaultRequestHeaders.ConnectionClose = true;
            if (token != null) client.DefaultRequestHeaders.Authorization = new("Bearer", token);
            using var response = await client.PostAsync(url, new StringContent(json, Encoding.UTF8, "application/json"), closing);
            return ((int)response.StatusCode, await response.Content.ReadAsStringAsync());
        }

        public async Task WaitAsync(TimeSpan time, CancellationToken cutShort)
        {
            var over = Loop.Completion<bool>();
            var due = time < LongestWait ? time : Timeout.InfiniteTimeSpan;
            using var timer = new Timer(_ => over.TrySetResult(true), null, due, Timeout.InfiniteTimeSpan);
            using var listening = cutShort.Register(() => over.TrySetResult(true));
            await over.Task;
        }

        private sealed class Socket : ISocket
        {
            private readonly ClientWebSocket _socket;
            private readonly CancellationToken _closing;
            private readonly byte[] _buffer = new byte[16 * 1024];
            private Task _lastSend = Task.CompletedTask;

            public Socket(ClientWebSocket socket, CancellationToken closing) => (_socket, _closing) = (socket, closing);

            public void Send(string text) => _lastSend = SendAfter(_lastSend, Encoding.UTF8.GetBytes(text));

            public async Task<string> ReceiveAsync()
            {
                var message = new MemoryStream();
                WebSocketReceiveResult part;
                do
                {
                    // In Unity, going back to the main thread for each part would take a frame each.
                    part = await _socket.ReceiveAsync(new ArraySegment<byte>(_buffer), _closing).ConfigureAwait(false);
                    if (part.CloseStatus is { } code) throw new SocketClosedException((int)code, part.CloseStatusDescription ?? "");
                    message.Write(_buffer, 0, part.Count);
                }
                while (!part.EndOfMessage);
                return Encoding.UTF8.GetString(message.ToArray());
            }

            private async Task SendAfter(Task earlier, byte[] message)
            {
                await earlier.ConfigureAwait(false);
                try
                {
                    await _socket.SendAsync(new ArraySegment<byte>(message), WebSocketMessageType.Text, true, _closing).ConfigureAwait(false);
                }
                catch (Exception)
                {
                    // The reader meets the same failure, or the server's own account of it.
                }
            }
        }
    }
}
#endif
