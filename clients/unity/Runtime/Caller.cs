#nullable enable
using System;
using System.Diagnostics;
using System.Threading.Tasks;
using Meydan.V1;

namespace Meydan
{
    /// <summary>One stream's side of <see cref="Caller.Stream"/>.</summary>
    internal abstract class Reader<T>
    {
        /// <summary>For how long a run of failures may last.</summary>
        public virtual TimeSpan Patience => Times.Forever;

        /// <summary>What a game's clock cuts the silence and the first try at opening down to.</summary>
        public virtual TimeSpan QuickLimit => Times.Forever;

        public abstract Task<Opened<T>> Open(Link link);

        /// <summary>True once it has all that it wants.</summary>
        public abstract Task<bool> Receive(T message, Link link, bool isFirst);

        public virtual void ShowConnection(Connection connection, MeydanException? error) { }
    }

    /// <summary>Makes calls and keeps streams open, through whatever another try can mend.</summary>
    internal sealed class Caller
    {
        /// <summary>A stream that fails sooner than this goes on with the same run of failures.</summary>
        private static readonly TimeSpan SteadyStream = TimeSpan.FromSeconds(1);

        private readonly Uri _url;
        private readonly Tokens? _tokens;

        /// <summary>To interrupt what is under way, each is ended and replaced.</summary>
        private Scope _calls, _streams;
        private bool _isAsleep;

        public Caller(Uri url, ClientOptions options)
        {
            (_url, Options, Loop, Life) = (url, options, new Loop(options.Context), new Scope(options.Platform));
            (_calls, _streams) = (new Scope(Life), new Scope(Life));
            _tokens = options.Token == null ? null : new Tokens(options.Token, options.CallTimeout, Life);
        }

        public ClientOptions Options { get; }

        public Loop Loop { get; }

        /// <summary>It ends when the client is disposed.</summary>
        public Scope Life { get; }

        /// <summary>
        /// <paramref name="send"/> must make the very same request each time. Once maintenance has refused it,
        /// <paramref name="isStillWanted"/> takes the place of the patience, since the replicas may be stopped meanwhile.
        /// </summary>
        public async Task<T> Call<T>(Func<Link, Task<T>> send, TimeSpan? patience = null, TimeSpan? firstTry = null, Func<bool>? isStillWanted = null)
        {
            var backoff = new Backoff();
            var mayHaveHappened = false;
            Func<TimeSpan> patienceLeft = () => patience ?? Options.Patience;
            while (true)
            {
                var limit = backoff.LimitOfTry(firstTry ?? Times.Forever, Options.CallTimeout);
                try
                {
                    return await Attempt(_calls, link => link.Scope.Within(limit, send(link)));
                }
                catch (MeydanException caught)
                {
                    var isWoken = caught is ClosedException && !Life.HasEnded;
                    var error = isWoken ? new UnreachableException("the connection was replaced") : caught;
                    mayHaveHappened |= error.LeavesOutcomeUnknown || error is ClosedException;
                    error.IsOutcomeUnknown = mayHaveHappened && !error.RulesOutEarlierTries;
                    if (isStillWanted != null && error.IsFor(ErrorReason.Maintenance))
                    {
                        // The pauses stay short, since the clock runs again as soon as it is over.
                        backoff = new Backoff();
                        patienceLeft = () => isStillWanted() ? Times.Forever : TimeSpan.Zero;
                    }
                    await _calls.Rest(PauseAfter(error, backoff, patienceLeft()) ?? throw error);
                }
            }
        }

        /// <summary>Opens the stream again whenever it ends, until the reader is done. The owner is within <see cref="Life"/>.</summary>
        public async Task Stream<T>(Reader<T> reader, Scope owner)
        {
            var wasAsleep = false;
            while (!owner.HasEnded && !Life.HasEnded)
            {
                using var stretch = new Scope(_streams, owner);
                if (_isAsleep != wasAsleep) reader.ShowConnection(_isAsleep ? Connection.Asleep : Connection.Reconnecting, null);
                wasAsleep = _isAsleep;
                if (wasAsleep) await stretch.Rest(Times.Forever);
                else if (await ReadToEnd(reader, stretch)) return;
            }
            throw new ClosedException();
        }

        public void Sleep()
        {
            _isAsleep = true;
            Replace(ref _streams);
        }

        public void Wake()
        {
            _isAsleep = false;
            Replace(ref _streams);
            Replace(ref _calls);
        }

        /// <summary>The new one comes first, since what is interrupted may go on at once.</summary>
        private void Replace(ref Scope scope)
        {
            using var old = scope;
            scope = new Scope(Life);
        }

        /// <summary>False if the app has put it to sleep, woken it or closed it.</summary>
        private async Task<bool> ReadToEnd<T>(Reader<T> reader, Scope stretch)
        {
            var backoff = new Backoff();
            while (true)
            {
                var sinceOpening = new Stopwatch();
                try
                {
                    return await Attempt(stretch, async link =>
                    {
                        var opened = await link.Scope.Within(backoff.LimitOfTry(reader.QuickLimit, Options.CallTimeout), reader.Open(link));
                        sinceOpening.Start();
                        var isDone = await reader.Receive(opened.First, link, isFirst: true);
                        while (!isDone)
                        {
                            var message = await link.Scope.Within(Times.Shorter(reader.QuickLimit, Options.Silence), opened.Next());
                            isDone = await reader.Receive(message, link, isFirst: false);
                        }
                        return true;
                    });
                }
                catch (ClosedException)
                {
                    return false;
                }
                catch (MeydanException error)
                {
                    if (sinceOpening.Elapsed >= SteadyStream) backoff = new Backoff();
                    if (PauseAfter(error, backoff, reader.Patience) is not { } pause) throw;
                    reader.ShowConnection(Connection.Reconnecting, error);
                    await stretch.Rest(pause);
                }
            }
        }

        /// <summary>A token that has been refused is not used again.</summary>
        private async Task<T> Attempt<T>(Scope parent, Func<Link, Task<T>> work)
        {
            if (parent.HasEnded) throw new ClosedException();
            using var scope = new Scope(parent);
            var token = _tokens == null ? null : await scope.Within(Times.Forever, _tokens.Current());
            try
            {
                return await work(new Link(Options.Platform, _url, token, scope));
            }
            catch (MeydanException error) when (error.RefusesToken)
            {
                _tokens?.Discard(token);
                throw;
            }
        }

        /// <summary>Null if there is to be no other try.</summary>
        private TimeSpan? PauseAfter(MeydanException error, Backoff backoff, TimeSpan patience)
        {
            var isRefusedToken = _tokens != null && error.RefusesToken;
            var isRenewable = isRefusedToken && (error.IsFor(ErrorReason.TokenExpired) || !backoff.HasRenewed);
            backoff.HasRenewed |= isRefusedToken;
            var pause = isRenewable || error.MayPass ? backoff.PauseAfter(error, patience) : null;
            if (pause != null && Options.OnRetry is { } onRetry) Loop.Post(() => onRetry(error));
            return pause;
        }
    }
}
