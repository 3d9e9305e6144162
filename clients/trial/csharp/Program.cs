using System;
using System.Threading.Tasks;

// It has no main thread, so the library works on the thread pool.
Console.WriteLine(await Example.Play(args[0], args[1], args[2], () => Task.FromResult(args[3])));
