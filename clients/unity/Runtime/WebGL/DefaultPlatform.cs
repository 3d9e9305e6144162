#if UNITY_WEBGL && !UNITY_EDITOR
#nullable enable
using System;
using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using Newtonsoft.Json.Linq;

namespace Meydan
{
    /// <summary>The browser's network, through Meydan.jslib. It looks once a frame, since WebGL has no threads or timers.</summary>
    internal sealed class DefaultPlatform : IPlatform
    {
        public async Task<ISocket> ConnectAsync(Uri url, string? token, CancellationToken closing)
        {
            var socket = new Channel(MeydanConnect(url.AbsoluteUri, token ?? ""), closing);
            await socket.NextAsync();
            return socket;
        }

        public async Task<(int Status, string Body)> PostAsync(Uri url, string? token, string json, CancellationToken closing)
        {
            var response = await new Channel(MeydanPost(url.AbsoluteUri, token ?? "", json), closing).NextAsync();
            return ((int)response["status"]!, (string)response["text"]!);
        }

        public async Task WaitAsync(TimeSpan time, CancellationToken cutShort)
        {
            var waited = Stopwatch.StartNew();
            while (waited.Elapsed < time && !cutShort.IsCancellationRequested) await Task.Yield();
        }

        [DllImport("__Internal")]
        private static extern int MeydanConnect(string url, string token);

        [DllImport("__Internal")]
        private static extern int MeydanPost(string url, string token, string json);

        [DllImport("__Internal")]
        private static extern void MeydanSend(int channel, string text);

        [DllImport("__Internal")]
        private static extern string? MeydanTake(int channel);

        [DllImport("__Internal")]
        private static extern void MeydanClose(int channel);

        /// <summary>A WebSocket or a POST.</summary>
        private sealed class Channel : ISocket
        {
            private readonly int _number;
            private readonly CancellationToken _closing;

            public Channel(int number, CancellationToken closing)
            {
                (_number, _closing) = (number, closing);
                closing.Register(() => MeydanClose(number));
            }

            public void Send(string text) => MeydanSend(_number, text);

            public async Task<string> ReceiveAsync() => (string)(await NextAsync())["text"]!;

            public async Task<JObject> NextAsync()
            {
                string? taken;
                while ((taken = MeydanTake(_number)) == null)
                {
                    _closing.ThrowIfCancellationRequested();
                    await Task.Yield();
                }
                var next = Json.Parse(taken);
                return next["closeCode"] is { } code ? throw new SocketClosedException((int)code, (string)next["text"]!) : next;
            }
        }
    }
}
#endif
