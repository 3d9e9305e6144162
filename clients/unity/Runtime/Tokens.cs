#nullable enable
using System;
using System.Linq;
using System.Threading.Tasks;
using Meydan.V1;

namespace Meydan
{
    /// <summary>Calls that need a token at the same time share one fetch.</summary>
    internal sealed class Tokens
    {
        private readonly Func<Task<string>> _callback;
        private readonly TimeSpan _limit;
        private readonly Scope _life;
        private Task<string>? _latest;

        public Tokens(Func<Task<string>> callback, TimeSpan limit, Scope life) => (_callback, _limit, _life) = (callback, limit, life);

        public async Task<string> Current()
        {
            string token;
            try
            {
                token = await (_latest is { IsFaulted: false } ? _latest : _latest = Fetch());
            }
            catch (Exception failure)
            {
                throw _life.HasEnded ? new ClosedException() : new NoTokenException(failure);
            }
            // An HTTP client's own error would quote it.
            if (token.Length > 0 && !token.Any(letter => letter is < '!' or > '~')) return token;
            Discard(token);
            throw new RefusedException(ErrorReason.BadToken, Code.Unauthenticated, "the token is no JWT");
        }

        public void Discard(string? used)
        {
            if (_latest is { IsCompletedSuccessfully: true } && _latest.Result == used) _latest = null;
        }

        private async Task<string> Fetch() => (await _life.Within(_limit, _callback())).Trim();
    }
}
