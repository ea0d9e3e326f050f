from travelagent.sandbox.wire import Api


class Travelport(Api):
    prefix = "/travelport"

    def __init__(self, store, desk):
        self.routes = ()

    def authenticate(self, request): ...

    def error(self, refusal, request, turn): ...
