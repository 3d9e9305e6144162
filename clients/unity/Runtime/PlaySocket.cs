#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Threading.Tasks;
using Meydan.V1;

namespace Meydan
{
    /// <summary>One PlayGame stream.</summary>
    internal sealed class PlaySocket
    {
        private readonly Link _link;
        private readonly ISocket _socket;
        private readonly TimeSpan? _heartbeat;
        private readonly Stopwatch _sinceHeartbeat = Stopwatch.StartNew();

        /// <summary>Oldest first. Signals have no request id, and are answered in order.</summary>
        private readonly List<(string RequestId, TaskCompletionSource<Answer?> Answer)> _waiting = new();

        public PlaySocket(Link link, ISocket socket, WatchGameRequest watch)
        {
            (_link, _socket, _heartbeat) = (link, socket, watch.Heartbeat);
            Send(new PlayGameRequest { Watch = watch });
            link.Scope.Token.Register(() => _waiting.ForEach(waiting => waiting.Answer.TrySetResult(null)));
        }

        public bool IsOpen => !_link.Scope.HasEnded;

        /// <summary>Null if the stream closes first.</summary>
        public Task<Answer?> Ask(string requestId, PlayGameRequest request)
        {
            var answer = Loop.Completion<Answer?>();
            _waiting.Add((requestId, answer));
            Send(request);
            return answer.Task;
        }

        public async Task<WatchGameResponse> NextUpdate()
        {
            while (true)
            {
                var response = await _link.Receive(_socket, PlayGameResponse.FromJson);
                // It goes in reply to a message, while the radio is awake anyway.
                if (_sinceHeartbeat.Elapsed >= _heartbeat / 2)
                {
                    _sinceHeartbeat.Restart();
                    Send(new PlayGameRequest());
                }
                response.Answers.ForEach(Settle);
                if (response.Update != null) return response.Update;
            }
        }

        private void Settle(Answer answer)
        {
            var index = _waiting.FindIndex(waiting => waiting.RequestId == answer.RequestId);
            if (index < 0) return;
            _waiting[index].Answer.TrySetResult(answer);
            _waiting.RemoveAt(index);
        }

        private void Send(PlayGameRequest request) => _socket.Send(Json.Print(request.ToJson()));
    }
}
