// Stands in for apis.google.com/js/api.js: only the messaging between Firebase's Auth SDK and the emulator's frame.
(() => {
  const handlers = {};
  addEventListener('message', ({ data }) => {
    if (data?.gapiStub) handlers[data.type]?.(data.payload);
  });

  const peer = (target) => ({
    register(type, handler) {
      handlers[type] = handler;
    },
    send(type, payload, acknowledge) {
      // The SDK does not wait for this answer.
      if (type === 'webStorageSupport') return;
      target().postMessage({ gapiStub: true, type, payload }, '*');
      acknowledge?.([{ status: 'ACK' }]);
    },
    restyle: async () => {},
    ping: async (answer) => answer?.(),
  });

  const open = ({ url, where }, onOpen) =>
    new Promise((resolve) => {
      const frame = Object.assign(document.createElement('iframe'), { hidden: true, src: url });
      frame.onload = () => resolve(onOpen(peer(() => frame.contentWindow)));
      where.append(frame);
    });

  window.gapi = {
    load: (_name, options) => (options.callback ?? options)(),
    iframes: {
      Iframe: class {},
      CROSS_ORIGIN_IFRAMES_FILTER: () => true,
      getContext: () => ({ open, getParentIframe: () => peer(() => parent) }),
    },
  };
  const callbackName = new URL(document.currentScript.src).searchParams.get('onload');
  (window[callbackName] ?? window.gapi_onload)?.();
})();
