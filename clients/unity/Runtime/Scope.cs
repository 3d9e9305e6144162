#nullable enable
using System;
using System.Threading;
using System.Threading.Tasks;

namespace Meydan
{
    /// <summary>A stretch of work that can be cut short. It ends when it is disposed, and with its parents.</summary>
    internal sealed class Scope : IDisposable
    {
        private readonly CancellationTokenSource _source = new();
        private readonly IPlatform _platform;

        public Scope(IPlatform platform) => _platform = platform;

        public Scope(params Scope[] parents) : this(parents[0]._platform)
        {
            foreach (var parent in parents)
            {
                var listening = parent.Token.Register(Dispose);
                Token.Register(listening.Dispose);
            }
        }

        public CancellationToken Token => _source.Token;

        public bool HasEnded => _source.IsCancellationRequested;

        public void Dispose() => _source.Cancel();

        /// <summary>Returns after the pause, or sooner if the scope ends.</summary>
        public Task Rest(TimeSpan pause) => _platform.WaitAsync(pause, Token);

        /// <summary>Completes as the work does, unless the time or the scope ends first. Task.WhenAny may need a thread pool.</summary>
        public async Task<T> Within<T>(TimeSpan limit, Task<T> work)
        {
            // Its continuation runs at once, since in Unity each further step would take a frame.
            var first = new TaskCompletionSource<T>();
            using var timing = new Scope(this);
            async Task AwaitWork()
            {
                try
                {
                    first.TrySetResult(await work);
                }
                catch (Exception failure)
                {
                    first.TrySetException(failure);
                }
            }
            async Task AwaitLimit()
            {
                await timing.Rest(limit);
                if (first.Task.IsCompleted) return;
                first.SetException(HasEnded ? new ClosedException() : new UnreachableException($"no answer in {limit}"));
            }
            _ = AwaitWork();
            _ = AwaitLimit();
            return await first.Task;
        }
    }
}
