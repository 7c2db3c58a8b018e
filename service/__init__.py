"""The Pitwatch service. No Python name here is public: docs/interface.md lists what programs may rely on."""
