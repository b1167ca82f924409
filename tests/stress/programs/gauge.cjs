// Loaded into the runtime: on SIGUSR2 it collects garbage and prints the memory that is left.
process.on("SIGUSR2", () => {
  gc();
  setTimeout(() => {
    gc();
    console.log(`gauge ${JSON.stringify(process.memoryUsage())}`);
  }, 100);
});
