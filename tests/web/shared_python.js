// Starting Python takes seconds, so the tests' pages share one real worker. It lives in a page of its own, and
// a playground's `Worker` is a stand-in that relays to it.
{
  const channel = new BroadcastChannel("python");

  globalThis.keepPython = () => {
    let worker;
    let ready;
    const askers = []; // the worker answers in order
    channel.onmessage = ({ data: { page, url, request } }) => {
      if (request) {
        askers.push(page);
        worker.postMessage(request);
        return;
      }
      if (!worker) {
        worker = new Worker(url, { type: "module" });
        const { promise, resolve } = Promise.withResolvers();
        ready = promise;
        worker.onmessage = ({ data: message }) => {
          if (message.type === "downloading" || message.type === "starting") return;
          if (!askers.length) return resolve(message);
          channel.postMessage({ page: message.type === "searching" ? askers[0] : askers.shift(), message });
        };
      }
      ready.then((message) => channel.postMessage({ page, message }));
    };
  };

  class StandIn {
    #page = crypto.randomUUID();

    constructor(url) {
      channel.onmessage = ({ data: { page, message } }) => {
        if (page === this.#page) this.onmessage({ data: message });
      };
      channel.postMessage({ page: this.#page, url: `${url}` });
    }

    postMessage(request) {
      channel.postMessage({ page: this.#page, request });
    }

    terminate() {}
  }

  if (location.pathname.endsWith("/playground/")) {
    // The theme's search has a worker too.
    const construct = (Real, [url, options]) =>
      `${url}`.endsWith("python/worker.js") ? new StandIn(url) : new Real(url, options);
    globalThis.Worker = new Proxy(Worker, { construct });
  }
}
