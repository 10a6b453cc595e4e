"""One file per formulation. To add one, write its file and list it here."""

from svmqp.formulations.bsvm import BSVM
from svmqp.formulations.hard_margin import HardMargin
from svmqp.formulations.nu_svc import NuSVC
from svmqp.formulations.nu_svr import NuSVR
from svmqp.formulations.one_class import OneClass
from svmqp.formulations.ranking import Ranking
from svmqp.formulations.regression import EpsilonSVR
from svmqp.formulations.soft_margin import SoftMargin
from svmqp.formulations.sphere import EnclosingSphere
from svmqp.formulations.squared_slack import SquaredSlack
from svmqp.problem import Problem

ON_THE_SLIDES = (HardMargin, SoftMargin, EpsilonSVR, EnclosingSphere, Ranking)
VARIANTS = (NuSVC, NuSVR, OneClass, SquaredSlack, BSVM)

FORMULATIONS: dict[str, type[Problem]] = {each.name: each for each in (*ON_THE_SLIDES, *VARIANTS)}
