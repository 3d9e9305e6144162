#nullable enable
using System;
using System.Diagnostics;
using Meydan.V1;

namespace Meydan
{
    /// <summary>Lets one throw or move be made from each position, and no tap just after it shows.</summary>
    internal sealed class TapGuard
    {
        /// <summary>Nobody chooses a move this soon after seeing the last one.</summary>
        private static readonly TimeSpan DoubleTap = TimeSpan.FromMilliseconds(300);

        private readonly Stopwatch _clock = Stopwatch.StartNew();
        private GameState? _playedFrom;
        private TimeSpan _nextTapFrom, _nextPremoveFrom;

        public void Begin(GameState from, bool isTap)
        {
            var isTooSoon = isTap && _clock.Elapsed < _nextTapFrom;
            if (IsPlayingFrom(from) || isTooSoon) throw new DoubleTapException();
            _playedFrom = from;
            _nextPremoveFrom = isTap ? _clock.Elapsed + DoubleTap : TimeSpan.Zero;
        }

        public void CheckPremove()
        {
            if (_clock.Elapsed < _nextPremoveFrom) throw new DoubleTapException();
        }

        /// <summary>The stream can show a move long before its reply comes.</summary>
        public void See(GameState state)
        {
            if (_playedFrom != null && !IsPlayingFrom(state)) End(_playedFrom, mayHaveMoved: true);
        }

        public void End(GameState from, bool mayHaveMoved)
        {
            if (!IsPlayingFrom(from)) return;
            _playedFrom = null;
            if (mayHaveMoved) _nextTapFrom = _clock.Elapsed + DoubleTap;
        }

        public bool IsPlayingFrom(GameState state) => _playedFrom?.Version == state.Version && _playedFrom.Tag == state.Tag;
    }
}
