// Loaded into the runtime: on SIGUSR2 it collects garbage and prints the memory that is left.
process.on("SIGUSR2", () => {
  gc();
  setTimeout(() => {
    gc();
    process.stdout.write(`gauge ${JSON.stringify(process.memoryUsage())}\n`);
  }, 100);
});
