#nullable enable
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Meydan
{
    /// <summary>
    /// Runs all of a client's work one step at a time, so that none of it needs a lock: on the app's thread, or else
    /// on the thread pool. Every await in the library comes back here.
    /// </summary>
    internal sealed class Loop : SynchronizationContext
    {
        private readonly SynchronizationContext? _app;
        private readonly ConcurrentQueue<Action> _commands = new();

        /// <summary>Without an app's thread. The first one is running.</summary>
        private readonly Queue<Action> _steps = new();

        public Loop(SynchronizationContext? app) => _app = app;

        /// <summary>Whoever awaits it goes on in a step of its own, and not inside the code that completes it.</summary>
        public static TaskCompletionSource<T> Completion<T>() => new(TaskCreationOptions.RunContinuationsAsynchronously);

        public override void Post(SendOrPostCallback callback, object? state) => Post(() => callback(state));

        public void Post(Action step)
        {
            if (_app != null)
            {
                _app.Post(_ => Enter(step), null);
                return;
            }
            lock (_steps)
            {
                _steps.Enqueue(step);
                if (_steps.Count == 1) ThreadPool.QueueUserWorkItem(_ => RunInPool(step));
            }
        }

        /// <summary>At once, if this is the right thread, but after all that other threads have asked for.</summary>
        public void Run(Action command)
        {
            _commands.Enqueue(command);
            if (Current == this || (_app != null && Current == _app)) Enter(RunCommands);
            else Post(RunCommands);
        }

        public Task<T> RunAsync<T>(Func<Task<T>> work)
        {
            var started = new TaskCompletionSource<Task<T>>();
            async Task<T> Start() => await work();
            Run(() => started.SetResult(Start()));
            return started.Task.Unwrap();
        }

        private void RunCommands()
        {
            while (_commands.TryDequeue(out var command)) command();
        }

        private void RunInPool(Action step)
        {
            try
            {
                Enter(step);
            }
            finally
            {
                lock (_steps)
                {
                    _steps.Dequeue();
                    if (_steps.TryPeek(out var next)) ThreadPool.QueueUserWorkItem(_ => RunInPool(next));
                }
            }
        }

        private void Enter(Action step)
        {
            var outer = Current;
            SetSynchronizationContext(this);
            try
            {
                step();
            }
            finally
            {
                SetSynchronizationContext(outer);
            }
        }
    }
}
