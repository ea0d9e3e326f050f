from travelagent.sandbox.wire import Api


class Sabre(Api):
    prefix = "/sabre"

    def __init__(self, store, desk, hotels):
        self.routes = ()

    def authenticate(self, request): ...

    def error(self, refusal, request, turn): ...
