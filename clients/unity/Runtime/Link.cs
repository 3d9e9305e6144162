#nullable enable
using System;
using System.Threading.Tasks;
using Newtonsoft.Json.Linq;

namespace Meydan
{
    /// <summary>A stream's first message, and the way to each further one.</summary>
    internal sealed class Opened<T>
    {
        public Opened(T first, Func<Task<T>> next) => (First, Next) = (first, next);

        public T First { get; }

        public Func<Task<T>> Next { get; }
    }

    /// <summary>One try's way to the service. Its connections close with its scope. A method is named like GameService/GetState.</summary>
    internal sealed class Link
    {
        private readonly IPlatform _platform;
        private readonly Uri _url;
        private readonly string? _token;

        public Link(IPlatform platform, Uri url, string? token, Scope scope) => (_platform, _url, _token, Scope) = (platform, url, token, scope);

        public Scope Scope { get; }

        /// <summary>A link whose connections can be closed sooner.</summary>
        public Link Branch() => new(_platform, _url, _token, new Scope(Scope));

        public Task<T> Call<T>(string method, JToken request, Func<JToken, T> read) => OrUnreachable(async () =>
        {
            var (status, body) = await _platform.PostAsync(UrlOf(method, "http"), _token, Json.Print(request), Scope.Token);
            return status == 200 ? read(Json.Parse(body)) : throw Failures.OfCall(status, body);
        });

        public Task<ISocket> Connect(string method) => OrUnreachable(() => _platform.ConnectAsync(UrlOf(method, "ws"), _token, Scope.Token));

        /// <summary>Each reader leaves once it has all that it wants, so any close is a failure.</summary>
        public Task<T> Receive<T>(ISocket socket, Func<JToken, T> read) => OrUnreachable(async () => read(Json.Parse(await socket.ReceiveAsync())));

        /// <summary>For an RPC that takes one request.</summary>
        public async Task<Opened<T>> Stream<T>(string method, IMessage request, Func<JToken, T> read)
        {
            var socket = await Connect(method);
            socket.Send(Json.Print(request.ToJson()));
            return new Opened<T>(await Receive(socket, read), () => Receive(socket, read));
        }

        private Uri UrlOf(string method, string scheme) =>
            new($"{scheme}{_url.AbsoluteUri.Substring("http".Length).TrimEnd('/')}/meydan.v1.{method}");

        /// <summary>What cannot be read comes from something on the way, such as a hotel's login page.</summary>
        private async Task<T> OrUnreachable<T>(Func<Task<T>> work)
        {
            if (Scope.HasEnded) throw new ClosedException();
            try
            {
                return await work();
            }
            catch (Exception failure) when (failure is not MeydanException)
            {
                if (Scope.HasEnded) throw new ClosedException();
                throw failure is SocketClosedException close ? Failures.OfClose(close) : new UnreachableException("the connection failed", failure);
            }
        }
    }
}
