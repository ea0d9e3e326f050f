from travelagent.sandbox.wire import Api


class Amadeus(Api):
    prefix = "/amadeus"

    def __init__(self, store, desk):
        self.routes = ()

    def authenticate(self, request): ...

    def error(self, refusal, request, turn): ...
