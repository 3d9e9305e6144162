#nullable enable
using System;
using System.Threading.Tasks;

namespace Meydan
{
    /// <summary>Lets code wait for a condition, which is asked again after each change.</summary>
    internal sealed class Changes
    {
        private TaskCompletionSource<bool> _next = Loop.Completion<bool>();

        public void Announce()
        {
            _next.SetResult(true);
            _next = Loop.Completion<bool>();
        }

        public async Task<bool> Until(Func<bool> holds)
        {
            while (!holds()) await _next.Task;
            return true;
        }
    }
}
