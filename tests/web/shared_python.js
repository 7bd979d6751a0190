// Starting Python takes seconds, so the tests' pages share real workers: one for tiles and one for kernels. They
// live in a page of their own, and a playground's `Worker` is a stand-in that relays to them.
{
  const channel = new BroadcastChannel("python");

  const startWorker = (url, name) => {
    const worker = new Worker(url, { type: "module", name });
    const { promise: ready, resolve } = Promise.withResolvers();
    const askers = []; // the worker answers in order
    worker.onmessage = ({ data: message }) => {
      if (message.type === "downloading" || message.type === "starting") return;
      if (!askers.length) return resolve(message);
      channel.postMessage({ page: message.type === "searching" ? askers[0] : askers.shift(), message });
    };
    return { worker, ready, askers };
  };

  globalThis.keepPython = () => {
    const started = {};
    channel.onmessage = ({ data: { page, url, name, request } }) => {
      started[name] ??= startWorker(url, name);
      const { worker, ready, askers } = started[name];
      if (!request) return ready.then((message) => channel.postMessage({ page, message }));
      askers.push(page);
      worker.postMessage(request);
    };
  };

  class StandIn {
    #page = crypto.randomUUID();
    #name;

    constructor(url, { name }) {
      this.#name = name;
      channel.onmessage = ({ data: { page, message } }) => {
        if (page === this.#page) this.onmessage({ data: message });
      };
      channel.postMessage({ page: this.#page, url: `${url}`, name });
    }

    postMessage(request) {
      channel.postMessage({ page: this.#page, name: this.#name, request });
    }

    terminate() {}
  }

  if (location.pathname.includes("/playground/")) {
    // The theme's search has a worker too.
    const construct = (Real, [url, options]) =>
      `${url}`.endsWith("python/worker.js") ? new StandIn(url, options) : new Real(url, options);
    globalThis.Worker = new Proxy(Worker, { construct });
  }
}
