// What the WebAssembly imports, in Emscripten's form.
addToLibrary({
  martlet_script__deps: ["$stringToNewUTF8", "$UTF8ToString"],
  martlet_script: (request) => stringToNewUTF8(Module["script"](UTF8ToString(request))),
});
