#nullable enable
using System.Collections.Generic;
using System.Linq;
using System.Security.Cryptography;
using Meydan.V1;

namespace Meydan
{
    /// <summary>This device's share in a game's throws, and the check of them.</summary>
    internal sealed class ThrowCheck
    {
        public ThrowCheck() => RandomNumberGenerator.Fill(Entropy);

        public byte[] Entropy { get; } = new byte[16];

        /// <summary>The version from which this device first threw.</summary>
        public uint? FirstThrownAfter { get; set; }

        public Fairness Judge(Game game, GameState state, IEnumerable<GameEvent> events)
        {
            if (game.SeedHash.Length == 0) return Fairness.None;
            if (state.Outcome is not { Seed: var seed }) return Fairness.Pending;
            using var hash = SHA256.Create();
            var isCommitted = seed.Length > 0 && hash.ComputeHash(seed).SequenceEqual(game.SeedHash);
            var throws = events.Where(happened => happened.SticksThrown != null).ToList();
            return isCommitted && AllHold(seed, throws) ? Fairness.Verified : Fairness.Failed;
        }

        private bool AllHold(byte[] seed, List<GameEvent> throws)
        {
            using var mac = new HMACSHA256(seed);
            var firstOwn = throws.Find(happened => happened.Version > FirstThrownAfter);
            var entropyOfSeat = new Dictionary<uint, byte[]>();
            var counter = new byte[sizeof(long)];
            for (var index = 0; index < throws.Count; index++)
            {
                var (happened, thrown) = (throws[index], throws[index].SticksThrown!);
                var isFirstOwn = happened == firstOwn && happened.Actor == Actor.Player;
                // A seat keeps the first entropy that it sent, from whichever device.
                if (!entropyOfSeat.TryGetValue(happened.Seat, out var used)) used = isFirstOwn ? Entropy : thrown.Entropy;
                if (used.Length > 0) entropyOfSeat[happened.Seat] = used;
                System.Buffers.Binary.BinaryPrimitives.WriteInt64BigEndian(counter, index);
                var bits = mac.ComputeHash(counter.Concat(used).ToArray())[0];
                if (!thrown.Entropy.SequenceEqual(used) || !Shows(thrown, bits)) return false;
            }
            return true;
        }

        private static bool Shows(SticksThrown thrown, byte bits)
        {
            var open = Enumerable.Range(0, 4).Select(stick => ((bits >> stick) & 1) == 1).ToList();
            var count = open.Count(isOpen => isOpen);
            return thrown.Open.SequenceEqual(open) && thrown.Result == (count == 0 ? Throw.Alti : (Throw)count);
        }
    }
}
